//! How often the intervals of belief scores and of an explanation miss, on skewed samples.

use kriegbench_stats::random::Random;
use kriegbench_stats::rates::{Rate, RateComparison, RateDifference, RunningMean};
use kriegbench_stats::{Estimate, Scores};

use crate::claims::{MOST_MISSES, is_at_most, misses};
use crate::games::elo_of;

const RUNS: u32 = 2000;

/// Holds the share of `estimate`s that miss the `truth` to the limit, at each of these sizes.
fn check(name: &str, sizes: &[u32], truth: f64, estimate: impl Fn(u32, &mut Random) -> Estimate) {
    let missed_share = |&size: &u32| {
        let mut random = Random::new(size.into());
        let missed = (0..RUNS).filter(|_| misses(estimate(size, &mut random), truth));
        missed.count() as f64 / f64::from(RUNS)
    };
    let shares: Vec<f64> = sizes.iter().map(missed_share).collect();
    println!("{name}, {sizes:?} rounds: {shares:.3?}");
    assert!(shares.iter().all(|&share| share <= MOST_MISSES));
}

/// A value with a mean of 1, whose logarithm is normal with this `spread`.
fn log_normal(spread: f64, random: &mut Random) -> f64 {
    (spread * random.normal() - spread * spread / 2.0).exp()
}

#[test]
fn belief_scores() {
    for spread in [0.15, 0.3, 0.5] {
        let estimate = |rounds, random: &mut Random| {
            Scores::new((0..rounds).map(|_| (0.07 * log_normal(spread, random), 1))).sample_mean()
        };
        check(&format!("Brier, spread {spread}"), &[1, 2, 3, 5, 10, 30, 100], 0.07, estimate);
    }
}

#[test]
fn leads_in_material() {
    // Early in a game few rounds have any lead, and nearly always one side has it.
    for (share, own) in [(0.01, 1.0), (0.1, 1.0), (0.3, 0.8), (1.0, 0.9), (1.0, 0.5)] {
        let name = format!("Lead in {share}, {own} own");
        let truth = share * (2.0 * own - 1.0);
        check(&name, &[2, 3, 10, 15, 30, 100, 300], truth, |rounds, random| {
            let mut mean = RunningMean::default();
            for _ in 0..rounds {
                let size = f64::from(random.uniform() < share) * log_normal(0.7, random);
                mean.add(if random.uniform() < own { size } else { -size });
            }
            mean.estimate()
        });
    }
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
    for rates in [[0.2, 0.2], [0.3, 0.1], [0.02, 0.0], [0.02, 0.01], [0.1, 0.0]] {
        let name = format!("Rates {rates:?}");
        check(&name, &[10, 15, 30, 100], rates[0] - rates[1], |rounds, random| {
            compare(rates, rounds, random).map(|found| found.estimate).unwrap_or_default()
        });
    }
}

#[test]
fn equal_rates_are_seldom_told_apart() {
    let mut random = Random::new(1);
    let is_alarm = |_: &u32| compare([0.2, 0.2], 80, &mut random).unwrap().p_value < 0.05;
    let alarms = (0..1000).filter(is_alarm).count() as f64 / 1000.0;
    // A p-value is below 0.05 one time in twenty, and no less often either.
    assert!(alarms <= MOST_MISSES && is_at_most(1.0 - alarms, 0.95, 1000), "{alarms}");
}

/// As an audit measures a line's gain over par.
#[test]
fn differences_of_two_scores() {
    for shares in [[0.5, 0.5], [0.9, 0.3], [0.97, 0.1], [0.2, 0.05]] {
        let truth = elo_of(shares[0]) - elo_of(shares[1]);
        check(&format!("Gain of {shares:?}"), &[1, 4, 10, 30, 200], truth, |games, random| {
            let [line, par] = shares.map(|share| {
                let wins = (0..games).filter(|_| random.uniform() < share).count() as u64;
                Scores::from_counts(&[u64::from(games) - wins, 0, wins]).elo()
            });
            line.less(par)
        });
    }
}
