//! How often a guard is wrong, and how long it takes, on simulated games.

use kriegbench_stats::guard::{Guard, Target};
use kriegbench_stats::random::Random;
use kriegbench_stats::{Model, Sprt, Verdict};

use crate::claims::{MOST_MISSES, is_at_most, misses};

const TOLERANCE: f64 = 50.0;
const ELOS: [f64; 5] = [0.0, 150.0, 300.0, 450.0, 600.0];
const DRAWS: f64 = 0.15;
const MAX_PAIRS: u64 = 1_000_000;

fn guard(elos: &[f64], margin: f64) -> Guard {
    let targets: Vec<Target> = elos.iter().map(|&elo| Target { elo, margin }).collect();
    Guard::new(&targets, TOLERANCE, 0.05, 0.05).unwrap()
}

/// The anchor's rating, and true ones for levels whose targets were measured to `margin`.
fn truth(elos: &[f64], margin: f64, random: &mut Random) -> Vec<f64> {
    let levels = elos.iter().map(|elo| elo + margin / 1.96 * random.normal());
    std::iter::once(0.0).chain(levels).collect()
}

/// The shortest bounds, around a level's target, with which one of ten gates has a tenth of the false
/// alarms and catches a change by the tolerance with this `power`.
fn gate_bounds(margin: f64, power: f64) -> [f64; 2] {
    let mean_over_errors = |of: &dyn Fn(f64) -> f64| {
        let deviates = (-40..=40).map(|step| f64::from(step) / 8.0);
        let weight = |z: f64| (-z * z / 2.0).exp();
        let sum: f64 = deviates.clone().map(|z| weight(z) * of(z * margin / 1.96)).sum();
        sum / deviates.map(weight).sum::<f64>()
    };
    let steps = || (-120..=20).map(|step| f64::from(step) / 2.0);
    let mut best = (f64::MAX, [0.0; 2]);
    for bounds in steps().flat_map(|elo0| steps().map(move |elo1| [elo0, elo1])) {
        let Ok(sprt) = Sprt::new(Model::Logistic, bounds, 0.05, 0.005) else {
            continue;
        };
        let pass_chance = |elo| mean_over_errors(&|error| sprt.forecast(elo + error).pass_chance);
        let pairs = mean_over_errors(&|error| sprt.forecast(error).pairs);
        if pairs < best.0 && pass_chance(0.0) >= 0.9949 && pass_chance(-TOLERANCE) <= 1.001 - power
        {
            best = (pairs, bounds);
        }
    }
    best.1
}

/// The pairs of a gate against the anchor on each side of each level.
fn ten_gates(elos: &[f64], margin: f64, bounds: [f64; 2], random: &mut Random) -> u64 {
    let mut pairs = 0;
    for (&target, &elo) in elos.iter().zip(&truth(elos, margin, random)[1..]) {
        for sign in [1.0, -1.0] {
            let bounds = bounds.map(|bound| sign * target + bound);
            let sprt = Sprt::new(Model::Logistic, bounds, 0.05, 0.005).unwrap();
            let mut counts = [0; 5];
            while sprt.judge(&counts) == Verdict::Undecided {
                for (sum, count) in counts.iter_mut().zip(random.pairs(sign * elo, DRAWS, 8)) {
                    *sum += count;
                }
                pairs += 8;
            }
        }
    }
    pairs
}

struct Rates {
    false_alarms: f64,
    /// Of a level that is off its target by the tolerance.
    caught_off: f64,
    /// Of one that has moved from its true rating by that much.
    caught_moved: f64,
    pairs: u64,
    /// The unchanged runs that take more than six times the forecast, which is the default limit.
    overlong: usize,
}

fn rates(elos: &[f64], margin: f64, runs: usize) -> Rates {
    let fresh = guard(elos, margin);
    let mut random = Random::new(3000 + margin as u64);
    let mut rates =
        Rates { false_alarms: 0.0, caught_off: 0.0, caught_moved: 0.0, pairs: 0, overlong: 0 };
    let limit = 6 * fresh.forecast(MAX_PAIRS);
    let share = |verdict| f64::from(verdict == Verdict::Fail) / runs as f64;
    for run in 0..runs {
        let mut truth = truth(elos, margin, &mut random);
        let mut unchanged = fresh.clone();
        let pairs = unchanged.simulate(&truth, DRAWS, MAX_PAIRS, &mut random);
        rates.pairs += pairs;
        rates.overlong += usize::from(pairs > limit);
        rates.false_alarms += share(unchanged.verdict());

        let level = run / 2 % elos.len();
        let shift = if run % 2 == 0 { TOLERANCE } else { -TOLERANCE };
        let cases =
            [(truth[level + 1], &mut rates.caught_moved), (elos[level], &mut rates.caught_off)];
        for (start, caught) in cases {
            truth[level + 1] = start + shift;
            let mut changed = fresh.clone();
            changed.simulate(&truth, DRAWS, MAX_PAIRS, &mut random);
            *caught += share(changed.checks()[level].verdict);
        }
    }
    rates.pairs /= runs as u64;
    rates
}

#[test]
fn few_runs_are_wrong_either_way() {
    const RUNS: u32 = 200;
    let rates = rates(&ELOS[..3], 15.0, RUNS as usize);
    assert!(is_at_most(rates.false_alarms, 0.05, RUNS), "{}", rates.false_alarms);
    assert!(is_at_most(1.0 - rates.caught_moved, 0.05, RUNS), "{}", rates.caught_moved);
}

/// For the last level, which is `shift` off its target: the share of guards whose Elo is above the
/// truth, and of those whose interval misses it.
fn estimate_rates(elos: &[f64], shift: f64, draws: f64, max_pairs: u64, runs: u32) -> [f64; 2] {
    let fresh = guard(elos, 0.0);
    let mut random = Random::new(shift.to_bits() ^ max_pairs);
    let mut truth = truth(elos, 0.0, &mut random);
    truth[elos.len()] += shift;
    let own = truth[elos.len()];
    let mut sums = [0.0; 2];
    for _ in 0..runs {
        let mut guard = fresh.clone();
        guard.simulate(&truth, draws, max_pairs, &mut random);
        guard.allow_for_stopping();
        let lead = guard.checks()[elos.len() - 1].lead;
        sums[0] += f64::from(lead.value.is_some_and(|value| value > own) || lead.high.is_none());
        sums[1] += f64::from(misses(lead, own));
    }
    sums.map(|sum| sum / f64::from(runs))
}

#[test]
fn the_elo_of_a_level_that_is_off_is_not_biased_by_its_fail() {
    let [above, misses] = estimate_rates(&[100.0], TOLERANCE, DRAWS, MAX_PAIRS, 600);
    assert!((0.45..=0.55).contains(&above) && misses <= MOST_MISSES, "{above} {misses}");
}

#[test]
#[ignore = "takes minutes"]
fn simulation_of_the_elo_at_the_stop() {
    const RUNS: u32 = 600;

    let mut holds = true;
    println!("For each shift, in percent: above the truth, misses");
    for (elos, draws, max_pairs) in [
        (&[0.0][..], DRAWS, MAX_PAIRS),
        (&[0.0], 0.5, MAX_PAIRS),
        (&[300.0], DRAWS, MAX_PAIRS),
        (&[0.0], DRAWS, 100),
        (&ELOS[1..3], DRAWS, MAX_PAIRS),
    ] {
        print!("{elos:?}, {draws} drawn, {max_pairs} pairs:");
        for shift in [-200.0, -25.0, 0.0, 50.0, 300.0] {
            let [above, misses] = estimate_rates(elos, shift, draws, max_pairs, RUNS);
            print!("  {shift}: {:.1} {:.1}", 100.0 * above, 100.0 * misses);
            holds &= is_at_most(above.max(1.0 - above), 0.55, RUNS)
                && is_at_most(misses, MOST_MISSES, RUNS);
        }
        println!();
    }
    assert!(holds);
}

#[test]
fn a_level_that_loses_every_game_fails_alone() {
    let mut guard = guard(&ELOS, 0.0);
    let truth = [0.0, 0.0, 150.0, -3000.0, 450.0, 600.0];
    guard.simulate(&truth, DRAWS, MAX_PAIRS, &mut Random::new(1));
    let verdicts: Vec<_> = (1..=5).map(|level| guard.verdict_on(level).word()).collect();
    assert_eq!(verdicts, ["pass", "pass", "fail", "pass", "pass"]);
    guard.allow_for_stopping();
    let lead = guard.checks()[2].lead;
    assert!(lead.value.is_none() && lead.low.is_none() && lead.high.unwrap() < ELOS[2], "{lead:?}");
}

#[test]
fn close_levels_that_change_places_fail_by_their_order() {
    let mut failures = 0;
    for seed in 0..40 {
        let mut guard = guard(&[100.0, 140.0], 0.0);
        guard.simulate(&[0.0, 125.0, 115.0], DRAWS, MAX_PAIRS, &mut Random::new(seed));
        let order = guard.checks().iter().find(|check| check.is_of_order()).unwrap();
        failures += u32::from(order.verdict == Verdict::Fail);
    }
    assert!(failures >= 36, "{failures}");
}

#[test]
fn a_target_that_is_too_loose_names_the_tolerance_that_would_do() {
    let targets = [Target { elo: 0.0, margin: 10.0 }, Target { elo: 300.0, margin: 40.0 }];
    let Err(loose) = Guard::new(&targets, TOLERANCE, 0.05, 0.05) else { panic!("it is refused") };
    assert_eq!(loose.engine, 2);
    assert!(Guard::new(&targets, loose.least_tolerance.ceil(), 0.05, 0.05).is_ok());
}

#[test]
#[ignore = "takes minutes"]
fn simulation_of_five_levels_beside_ten_gates() {
    const RUNS: usize = 3000;
    let mut holds = Vec::new();
    for elos in [ELOS, ELOS.map(|elo| elo - 300.0)] {
        println!("{elos:?}");
        for margin in [0.0, 15.0, 20.0, 25.0] {
            let Rates { false_alarms, caught_off, caught_moved, pairs, overlong } =
                rates(&elos, margin, RUNS);
            let bounds = gate_bounds(margin, guard(&elos, margin).checks()[0].power().min(0.95));
            let mut random = Random::new(1);
            let gates =
                (0..500).map(|_| ten_gates(&elos, margin, bounds, &mut random)).sum::<u64>() / 500;
            println!(
                "  margin {margin}: false alarms {:.1}%, caught {:.1}% off and {:.1}% moved, \
                 {} games, forecast {}, {overlong} overlong. Ten gates at {bounds:?}: {} games",
                100.0 * false_alarms,
                100.0 * caught_off,
                100.0 * caught_moved,
                2 * pairs,
                2 * guard(&elos, margin).forecast(MAX_PAIRS),
                2 * gates
            );
            holds.push(false_alarms <= 0.05 && caught_off >= 0.95 && pairs < gates);
        }
    }
    assert_eq!(holds, [true; 8]);
}
