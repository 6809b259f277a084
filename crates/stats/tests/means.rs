//! How often the intervals of belief scores and of an explanation miss, on skewed samples.

use kriegbench_stats::random::Random;
use kriegbench_stats::rates::{Rate, RateComparison, RateDifference, RunningMean};
use kriegbench_stats::{Estimate, Scores};

const RUNS: u32 = 2000;
const MAX_MISSES: f64 = 0.07;

/// Holds the share of `estimate`s that miss the `truth` to the limit, at each of these sizes.
fn check(
    name: &str,
    sizes: &[u32],
    truth: f64,
    estimate: impl Fn(u32, &mut Random) -> Estimate,
) -> bool {
    let misses = |&size: &u32| {
        let mut random = Random::new(size.into());
        let is_miss = |_: &u32| {
            let Estimate { low, high, .. } = estimate(size, &mut random);
            low.is_some_and(|low| truth < low) || high.is_some_and(|high| high < truth)
        };
        (0..RUNS).filter(is_miss).count() as f64 / f64::from(RUNS)
    };
    let shares: Vec<f64> = sizes.iter().map(misses).collect();
    println!("{name}, {sizes:?} rounds: {shares:.3?}");
    shares.iter().all(|&share| share <= MAX_MISSES)
}

/// A value with a mean of 1, whose logarithm is normal with this `spread`.
fn log_normal(spread: f64, random: &mut Random) -> f64 {
    (spread * random.normal() - spread * spread / 2.0).exp()
}

#[test]
fn belief_scores() {
    let holds = [0.15, 0.3, 0.5].map(|spread| {
        check(
            &format!("Brier, spread {spread}"),
            &[1, 2, 3, 5, 10, 30, 100],
            0.07,
            |rounds, random| {
                Scores::new((0..rounds).map(|_| (0.07 * log_normal(spread, random), 1)))
                    .sample_mean()
            },
        )
    });
    assert_eq!(holds, [true; 3]);
}

#[test]
fn leads_in_material() {
    // Early in a game few rounds have any lead, and nearly always one side has it.
    let holds =
        [(0.01, 1.0), (0.1, 1.0), (0.3, 0.8), (1.0, 0.9), (1.0, 0.5)].map(|(share, own)| {
            let truth = share * (2.0 * own - 1.0);
            check(
                &format!("Lead in {share}, {own} own"),
                &[2, 3, 10, 15, 30, 100, 300],
                truth,
                |rounds, random| {
                    let mut mean = RunningMean::default();
                    for _ in 0..rounds {
                        let size = f64::from(random.uniform() < share) * log_normal(0.7, random);
                        mean.add(if random.uniform() < own { size } else { -size });
                    }
                    mean.estimate()
                },
            )
        });
    assert_eq!(holds, [true; 5]);
}

/// Each round has a length and a proneness of its own, so its events come in clusters.
fn compare(rates: [f64; 2], rounds: u32, random: &mut Random) -> Option<RateDifference> {
    let mut comparison = RateComparison::default();
    for _ in 0..rounds {
        let chances = (30.0 * log_normal(0.6, random)).ceil();
        comparison.add_round(rates.map(|rate| {
            let chance = 3.0 * rate * random.uniform().powi(2);
            let events = (0..chances as u32).filter(|_| random.uniform() < chance).count();
            Rate { events: events as f64, chances }
        }));
    }
    comparison.difference()
}

#[test]
fn differences_of_rates() {
    let holds = [[0.2, 0.2], [0.3, 0.1], [0.02, 0.0], [0.02, 0.01], [0.1, 0.0]].map(|rates| {
        check(
            &format!("Rates {rates:?}"),
            &[10, 15, 30, 100],
            rates[0] - rates[1],
            |rounds, random| {
                compare(rates, rounds, random).map(|found| found.estimate).unwrap_or_default()
            },
        )
    });
    assert_eq!(holds, [true; 5]);
}

#[test]
fn equal_rates_are_seldom_told_apart() {
    let mut random = Random::new(1);
    let is_alarm = |_: &u32| compare([0.2, 0.2], 80, &mut random).unwrap().p_value < 0.05;
    let alarms = (0..1000).filter(is_alarm).count();
    assert!((25..=65).contains(&alarms), "{alarms}");
}

/// As an audit measures a line's gain over par.
#[test]
fn differences_of_two_scores() {
    let holds = [[0.5, 0.5], [0.9, 0.3], [0.97, 0.1], [0.2, 0.05]].map(|shares: [f64; 2]| {
        let elos = shares.map(|share| 400.0 * (share / (1.0 - share)).log10());
        check(
            &format!("Gain of {shares:?}"),
            &[1, 4, 10, 30, 200],
            elos[0] - elos[1],
            |games, random| {
                let [line, par] = shares.map(|share| {
                    let wins = (0..games).filter(|_| random.uniform() < share).count() as u64;
                    Scores::from_counts(&[u64::from(games) - wins, 0, wins]).elo()
                });
                line.less(par)
            },
        )
    });
    assert_eq!(holds, [true; 4]);
}
