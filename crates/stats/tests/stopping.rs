//! How often a sequential test is wrong, and its Elo at the stop.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use kriegbench_stats::random::Random;
use kriegbench_stats::{Lead, Method, Model, Scores, Sprt, Verdict};

use crate::claims::{MOST_MISSES, is_at_most, misses};
use crate::law::Law;

const ALPHA: f64 = 0.05;

fn test(model: Model, elos: [f64; 2]) -> Sprt {
    Sprt::new(model, elos, ALPHA, 0.05).unwrap()
}

/// A candidate that loses one pair of so many, or half of one, and is at `elo0` for that.
fn check_rare_losses(one_in: f64) {
    let mut chances = Vec::new();
    for loss in [[1.0, 0.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0, 0.0]] {
        let law = Law(loss).in_one_of(one_in);
        let elo0 = law.elo(Model::Logistic);
        for elo1 in [0.0, elo0 / 2.0, -elo0 / 2.0] {
            let sprt = test(Model::Logistic, [elo0, elo1]);
            chances.extend(Method::ALL.iter().map(|&by| law.pass_chance(&sprt.with_method(by))));
        }
    }
    println!("1 pair of {one_in} is lost, exact chances of a pass: {chances:.4?}");
    assert!(chances.iter().all(|&chance| chance <= ALPHA));
}

#[test]
fn a_rare_loss_passes_at_most_as_often_as_alpha() {
    check_rare_losses(10.0);
    check_rare_losses(100.0);
}

#[test]
fn a_candidate_that_loses_one_game_in_128_seldom_passes_at_minus_2() {
    let law = Law([0.0, 1.0, 0.0, 0.0, 0.0]).in_one_of(32.0);
    assert_eq!(format!("{:.1}", law.elo(Model::Logistic)), "-5.4");
    assert!(law.pass_chance(&test(Model::Logistic, [-2.0, 0.0])) <= ALPHA);
}

#[test]
fn endless_ties_pass_when_their_interval_leaves_out_elo0() {
    for elo0 in [-2.0, -20.0, -50.0, -150.0] {
        let sprt = test(Model::Logistic, [elo0, 0.0]);
        let (verdict, counts) =
            Law([0.0, 0.0, 1.0, 0.0, 0.0]).play(&sprt, 999, &mut Random::new(1));
        let elo = Lead::of_test(&sprt, &counts).elo;
        assert_eq!((verdict, elo.value), (Verdict::Pass, Some(0.0)));
        assert!((elo0..0.85 * elo0).contains(&elo.low.unwrap()), "{elo:?}");
    }
}

/// Shares of so many tests.
#[derive(Debug)]
struct Rates {
    runs: u32,
    passes: f64,
    /// Those whose Elo is above the truth. One that is exactly right counts half.
    above: f64,
    misses: f64,
}

impl Rates {
    fn measure(sprt: &Sprt, law: Law, limit: u64, runs: u32) -> Self {
        let truth = law.mean(|score| score);
        let mut random = Random::new(limit ^ truth.to_bits());
        let mut rates = Self { runs, passes: 0.0, above: 0.0, misses: 0.0 };
        let mut ends = BTreeMap::new();
        for _ in 0..runs {
            let (verdict, counts) = law.play(sprt, limit, &mut random);
            rates.passes += f64::from(verdict == Verdict::Pass) / f64::from(runs);
            *ends.entry(counts).or_insert(0.0) += 1.0 / f64::from(runs);
        }
        for (counts, share) in ends {
            let score = Lead::of_test(sprt, &counts).score;
            let error = score.value.unwrap() - truth;
            rates.above += share * if error.abs() < 1e-9 { 0.5 } else { f64::from(error > 0.0) };
            rates.misses += share * f64::from(misses(score, truth));
        }
        rates
    }

    fn hold(&self) -> bool {
        is_at_most(self.above.max(1.0 - self.above), 0.55, self.runs)
            && is_at_most(self.misses, MOST_MISSES, self.runs)
    }
}

impl fmt::Display for Rates {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [passes, above, misses] =
            [self.passes, self.above, self.misses].map(|share| 100.0 * share);
        write!(out, "{passes:.1} {above:.1} {misses:.1}")
    }
}

/// Tests at true leads in and around the bounds, with each kind of luck. Gives those that miss a limit.
fn check_estimates(method: Method, bounds: [f64; 2], limit: u64, runs: u32) -> Vec<String> {
    let sprt = test(Model::Logistic, bounds).with_method(method);
    let lucks = [("10% draws", Some(0.1)), ("70% draws", Some(0.7)), ("locked", None)];
    let mut outside = Vec::new();
    for (luck, draws) in lucks {
        let law = |elo| draws.map_or(Law::locked(elo), |draws| Law::of_games(elo, draws));
        print!("{bounds:?}, {limit} pairs, {luck}:");
        for way in [-1.0, 0.0, 0.5, 1.0, 2.0] {
            let elo = bounds[0] + way * (bounds[1] - bounds[0]);
            let rates = Rates::measure(&sprt, law(elo), limit, runs);
            print!("  {elo}: {rates}");
            if !rates.hold() || (way <= 0.0 && !is_at_most(rates.passes, ALPHA, runs)) {
                outside.push(format!("{elo} with {luck} in {bounds:?}"));
            }
        }
        println!();
    }
    outside
}

#[test]
fn equal_engines_are_as_often_above_zero_as_below() {
    const RUNS: u32 = 2000;
    for &method in Method::ALL {
        let sprt = test(Model::Logistic, [-150.0, 0.0]).with_method(method);
        let Rates { above, misses, .. } = Rates::measure(&sprt, Law::of_games(0.0, 0.1), 500, RUNS);
        assert!((0.45..=0.55).contains(&above) && misses <= MOST_MISSES, "{above} {misses}");
    }
}

#[test]
fn each_stop_among_ties_has_an_interval_near_its_plain_score() {
    let mut wrong = Vec::new();
    for (&method, elo0) in
        Method::ALL.iter().flat_map(|by| [(by, -400.0), (by, -100.0), (by, -40.0)])
    {
        let sprt = test(Model::Logistic, [elo0, 0.0]).with_method(method);
        let (mut open, mut seen) = (vec![[0; 5]], BTreeSet::new());
        while let Some(counts) = open.pop() {
            if sprt.judge(&counts) == Verdict::Undecided {
                for points in 0..5 {
                    let mut next = counts;
                    next[points] += 1;
                    if next.iter().sum::<u64>() - next[2] <= 2 && seen.insert(next) {
                        open.push(next);
                    }
                }
                continue;
            }
            let [own, plain] =
                [Lead::of_test(&sprt, &counts).score, Scores::from_counts(&counts).score()];
            if !(own.low < own.high && own.low < plain.high && plain.low < own.high) {
                wrong.push((method, elo0, counts, own));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:?}");
}

#[test]
fn a_test_that_is_far_from_its_bounds_has_the_plain_figures() {
    let counts = [20, 180, 500, 260, 40];
    let plain = Lead::of_sample(&Scores::from_counts(&counts));
    let lead = Lead::of_test(&test(Model::Logistic, [20.0, 21.0]), &counts);
    for (own, plain) in [(lead.elo.value, plain.elo.value), (lead.elo.low, plain.elo.low)] {
        assert!((own.unwrap() - plain.unwrap()).abs() < 0.05, "{lead:?}");
    }
}

#[test]
#[ignore = "takes minutes"]
fn simulation_of_the_elo_at_the_stop() {
    println!("For each true Elo, in percent: passes, above the truth, misses");
    let settings = [
        ([-150.0, 0.0], 500, 2000),
        ([0.0, 100.0], 500, 2000),
        ([-50.0, 0.0], 1500, 2000),
        ([-50.0, 0.0], 100, 2000),
        ([-20.0, 0.0], 8000, 500),
    ];
    let outside =
        settings.map(|(bounds, limit, runs)| check_estimates(Method::Sprt, bounds, limit, runs));
    // The one known miss, which results/statistics.md states: a test of about ten pairs has few estimates.
    assert_eq!(outside.concat(), ["150 with 70% draws in [-150.0, 0.0]"]);
}

#[test]
#[ignore = "takes minutes"]
fn simulation_of_the_elo_at_the_stop_of_a_2_sprt() {
    println!("For each true Elo, in percent: passes, above the truth, misses");
    let outside =
        [-150.0, -50.0].map(|elo0| check_estimates(Method::TwoSprt, [elo0, 0.0], 1500, 1000));
    assert_eq!(outside.concat(), [""; 0]);
}

#[test]
#[ignore = "takes minutes"]
fn simulation_of_engines_that_seldom_differ() {
    check_rare_losses(1000.0);
    let mut holds = true;
    for (one_in, runs) in [(10.0, 2000), (100.0, 1000), (1000.0, 200)] {
        for differing in
            [[0.7, 0.0, 0.0, 0.0, 0.3], [0.2, 0.5, 0.0, 0.3, 0.0], [1.0, 0.0, 0.0, 0.0, 0.0]]
        {
            let law = Law(differing).in_one_of(one_in);
            for &model in Model::ALL.iter().take(if one_in == 10.0 { 2 } else { 1 }) {
                let sprt = test(model, [law.elo(model), 0.0]);
                let rates = Rates::measure(&sprt, law, 1_000_000, runs);
                println!("1 of {one_in} by {differing:?}, {model:?}: {rates}");
                holds &= rates.hold() && is_at_most(rates.passes, ALPHA, runs);
            }
        }
    }
    assert!(holds);
}
