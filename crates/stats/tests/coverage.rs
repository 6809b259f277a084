//! How often the interval of a score misses, by exact enumeration of all samples.

use kriegbench_stats::Scores;
use kriegbench_stats::random::Random;
use statrs::function::factorial::ln_factorial;

use crate::claims::{MOST_MISSES, misses};

/// Every way in which so many pairs can fall on the scores of `support`.
fn samples(pairs: u64, support: &[usize]) -> Vec<[u64; 5]> {
    let mut all = Vec::new();
    match *support {
        [] if pairs == 0 => all.push([0; 5]),
        [] => {}
        [first, ref others @ ..] => {
            for count in if others.is_empty() { pairs } else { 0 }..=pairs {
                for mut sample in samples(pairs - count, others) {
                    sample[first] = count;
                    all.push(sample);
                }
            }
        }
    }
    all
}

/// The greatest chance of a miss among so many random `laws` on `support`, most of them lopsided.
fn worst_miss(pairs: u64, support: &[usize], laws: u32) -> f64 {
    let with_interval = |counts: [u64; 5]| {
        let orders = ln_factorial(pairs) - counts.map(ln_factorial).iter().sum::<f64>();
        (counts, orders, Scores::from_counts(&counts).score())
    };
    let samples: Vec<_> = samples(pairs, support).into_iter().map(with_interval).collect();
    let mut random = Random::new(pairs);
    let mut worst = 0.0;
    for _ in 0..laws {
        let skew = 1.0 + 2.0 * random.uniform();
        let weights: Vec<f64> = support.iter().map(|_| random.uniform().powf(skew)).collect();
        let sum: f64 = weights.iter().sum();
        let law = || support.iter().zip(&weights).map(|(&points, weight)| (points, weight / sum));
        let truth = law().map(|(points, chance)| chance * points as f64 / 4.0).sum();
        let mut missed = 0.0;
        for (counts, orders, score) in &samples {
            if misses(*score, truth) {
                let terms = law().map(|(points, chance)| counts[points] as f64 * chance.ln());
                missed += (orders + terms.sum::<f64>()).exp();
            }
        }
        worst = f64::max(worst, missed);
    }
    worst
}

/// Holds each size to the limit, on every set of two up to `most_scores` of the five scores.
fn check(sizes: impl Iterator<Item = u64>, most_scores: usize, laws: u32) {
    let support = |set: u32| (0..5).filter(|bit| set >> bit & 1 == 1).collect::<Vec<usize>>();
    // A set's mirror image has the same misses.
    let mut supports: Vec<_> =
        (0..32).filter(|&set: &u32| set <= set.reverse_bits() >> 27).map(support).collect();
    supports.retain(|support| (2..=most_scores).contains(&support.len()));
    let worst = |pairs| {
        let misses = supports.iter().map(|support| worst_miss(pairs, support, laws));
        (misses.fold(0.0, f64::max), pairs)
    };
    let (misses, pairs) = sizes.map(worst).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
    println!("Up to {most_scores} scores: at worst {:.2}%, with {pairs} pairs", 100.0 * misses);
    assert!(misses <= MOST_MISSES);
}

#[test]
fn few_pairs_seldom_miss() {
    check(1..=6, 5, 50);
    check([8, 10, 15].into_iter(), 3, 100);
}

#[test]
fn locked_and_lopsided_pairs_seldom_miss() {
    check((1..=30).chain([40, 100]), 2, 300);
}

#[test]
fn three_won_pairs_show_no_lead() {
    assert!(Scores::from_counts(&[0, 0, 0, 0, 3]).elo().low.unwrap() < 0.0);
}

#[test]
fn ordinary_samples_are_hardly_wider_than_by_chi_squared() {
    // Half the widths at the critical value of χ², which release 0.1.1 took for every sample.
    for (counts, margin) in [
        ([5, 20, 50, 20, 5], 30.86),
        ([1, 20, 58, 20, 1], 23.89),
        ([0, 10, 80, 10, 0], 15.63),
        ([25, 0, 50, 0, 25], 48.45),
        ([50, 0, 0, 0, 50], 68.31),
        ([1, 2, 17, 10, 70], 66.85),
        ([20, 180, 500, 260, 40], 8.83),
    ] {
        let ratio = Scores::from_counts(&counts).elo().margin().unwrap() / margin;
        assert!((0.999..=1.05).contains(&ratio), "{counts:?}: {ratio}");
    }
}

#[test]
#[ignore = "takes a minute"]
fn simulation_of_every_size() {
    check((1..=120).chain([200, 400]), 2, 2000);
    check((1..=30).chain([40, 60, 100]), 3, 500);
    check(1..=12, 5, 500);
}
