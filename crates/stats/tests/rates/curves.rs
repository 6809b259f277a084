//! How often the intervals of a calibration's curves miss.

use kriegbench_stats::{Curves, Duel, Point};

use crate::claims::{MOST_MISSES, is_within, misses};
use crate::games::{Luck, Pairing, Simulator, elo_of};

/// Each of `levels` plays so many pairs against the anchor, with its own kind of luck. All are on one
/// straight curve, or else each is rated by itself. Gives the most misses of any level.
fn most_misses(levels: &[(f64, Luck)], pairs: usize, is_one_curve: bool, runs: u32) -> f64 {
    let mut missed = vec![0.0; levels.len()];
    for run in 0..runs {
        let mut duels = Vec::new();
        let mut truths = Vec::new();
        for (level, &(elo, luck)) in levels.iter().enumerate() {
            let point =
                if is_one_curve { Point::On(0, 0.5 + elo / 1000.0) } else { Point::On(level, 0.5) };
            let mut simulator = Simulator::new(u64::from(run) * 10 + level as u64, luck);
            let played = simulator.play(2, &[Pairing::new([0, 1], elo)], pairs).pairings[0];
            duels.push(Duel { points: [point, Point::Anchor], pentanomial: played.counts });
            truths.push(elo_of(played.true_score()));
        }
        let curves = Curves::fit(&duels);
        for (level, duel) in duels.iter().enumerate() {
            missed[level] += f64::from(misses(curves.rating(duel.points[0]), truths[level]));
        }
    }
    missed.into_iter().fold(0.0, f64::max)
}

fn check(sizes: &[usize], runs: u32) {
    let mut ladders = Vec::new();
    for luck in Luck::ALL {
        ladders.push(vec![(0.0, luck)]);
        ladders.push(vec![(300.0, luck)]);
        // Weak levels draw more than strong ones.
        ladders.push(vec![(-200.0, Luck::Drawish), (-50.0, Luck::Drawish), (100.0, luck)]);
    }
    let mut failures = Vec::new();
    for &pairs in sizes {
        let mut worst = 0.0_f64;
        for levels in &ladders {
            for is_one_curve in [false, true] {
                let missed = most_misses(levels, pairs, is_one_curve, runs);
                worst = worst.max(missed / f64::from(runs));
                if !is_within(missed, f64::from(runs), MOST_MISSES) {
                    failures.push(format!("{missed} of {runs}: {levels:?}, {pairs} pairs"));
                }
            }
        }
        println!("{pairs} pairs: at most {:.1}% miss", 100.0 * worst);
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn the_rating_of_a_level_keeps_its_rate() {
    check(&[16], 300);
}

#[test]
#[ignore = "takes a minute"]
fn full_simulation_of_curves() {
    check(&[1, 2, 4, 8, 16, 24, 32, 48, 100, 300], 4000);
}
