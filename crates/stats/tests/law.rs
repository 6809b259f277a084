//! Simulated pairs of games, and the tests that they lead to.

use std::collections::BTreeMap;

use kriegbench_stats::random::Random;
use kriegbench_stats::{Model, Sprt, Verdict};

use crate::games::{elo_of, score_of};

/// The chances that a pair scores 0, ½, 1, 1½ and 2 points.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Law(pub(crate) [f64; 5]);

impl Law {
    /// Independent games, of which equals would draw this share.
    pub(crate) fn of_games(elo: f64, draws: f64) -> Self {
        let score = score_of(elo);
        let draw = 2.0 * draws * score.min(1.0 - score);
        let [loss, win] = [1.0 - score, score].map(|share| share - draw / 2.0);
        let tie = draw * draw + 2.0 * win * loss;
        Self([loss * loss, 2.0 * loss * draw, tie, 2.0 * win * draw, win * win])
    }

    /// Both games of a pair go to one engine.
    pub(crate) fn locked(elo: f64) -> Self {
        Self([1.0 - score_of(elo), 0.0, 0.0, 0.0, score_of(elo)])
    }

    /// This law in one pair of so many, and a tie in the others.
    pub(crate) fn in_one_of(self, pairs: f64) -> Self {
        let mut chances = self.0.map(|chance| chance / pairs);
        chances[2] += 1.0 - 1.0 / pairs;
        Self(chances)
    }

    pub(crate) fn mean(&self, of: impl Fn(f64) -> f64) -> f64 {
        (0..).zip(self.0).map(|(points, chance)| chance * of(f64::from(points) / 4.0)).sum()
    }

    pub(crate) fn elo(&self, model: Model) -> f64 {
        let score = self.mean(|score| score);
        let deviation = (2.0 * self.mean(|each| (each - score).powi(2))).sqrt();
        match model {
            Model::Logistic => elo_of(score),
            _ => 800.0 / 10f64.ln() * (score - 0.5) / deviation,
        }
    }

    /// The half points of one pair.
    pub(crate) fn roll(&self, random: &mut Random) -> usize {
        let mut roll = random.uniform();
        let is_hit = |chance: &f64| {
            roll -= chance;
            roll < 0.0
        };
        self.0.iter().position(is_hit).unwrap_or(2)
    }

    pub(crate) fn play(&self, sprt: &Sprt, limit: u64, random: &mut Random) -> (Verdict, [u64; 5]) {
        let mut counts = [0; 5];
        for _ in 0..limit {
            counts[self.roll(random)] += 1;
            if let verdict @ (Verdict::Pass | Verdict::Fail) = sprt.judge(&counts) {
                return (verdict, counts);
            }
        }
        (Verdict::Undecided, counts)
    }

    /// The exact chance of a pass, but for paths too unlikely to follow, which count as passes.
    pub(crate) fn pass_chance(&self, sprt: &Sprt) -> f64 {
        let mut open = BTreeMap::from([([0; 5], 1.0)]);
        let mut fails = 0.0;
        while open.values().sum::<f64>() > 1e-4 {
            for (counts, chance) in std::mem::take(&mut open) {
                for points in (0..5).filter(|&points| chance * self.0[points] > 1e-13) {
                    let mut next = counts;
                    next[points] += 1;
                    *open.entry(next).or_default() += chance * self.0[points];
                }
            }
            open.retain(|counts, chance| {
                let verdict = sprt.judge(counts);
                fails += if verdict == Verdict::Fail { *chance } else { 0.0 };
                verdict == Verdict::Undecided
            });
        }
        1.0 - fails
    }
}
