//! How much weaker a candidate could still be, by a bound that holds wherever its test stopped.
//!
//! To rule out a mean score, we bet on each pair that it scores more. If that mean is true the bets are
//! fair, so the chance that they ever multiply their stake by 1/α is at most α (Ville, 1939).

use crate::logistic::{elo_of_score, score_of_elo};
use crate::root::bisect;
use crate::{Model, Scores, Sprt, Verdict};

/// The least bet is about this many times the distance of the bounds in score, and so half of the
/// one that suits the usual length of the test.
const LEAST_BET: f64 = 2.0;
/// The chance of a pass falls at least by this power of e for each distance of the bounds below `elo0`.
const PASS_DECAY: f64 = 2.0;
/// A loss that is worse than this score has no figure.
const LEAST_SCORE: f64 = 1e-6;

impl Sprt {
    /// The greatest loss in Elo that these counts leave possible, which is 0 if they rule out any. There
    /// is none if they rule out no loss at all. It is too low with a chance of at most `alpha`.
    pub fn max_loss(&self, counts: &[u64]) -> Option<f64> {
        let scores = Scores::from_counts(counts);
        let [elo0, elo1] = self.elos();
        let [alpha, _] = self.error_rates();
        let has_passed = self.judge(counts) == Verdict::Pass;
        let least_bet = LEAST_BET * (score_of_elo(elo1 - elo0) - 0.5);
        let is_ruled_out = |mean: f64| {
            let below = (elo0 - elo_of_score(mean)) / (elo1 - elo0);
            // A pass rules out `elo0` and all below it, and the bets get what that leaves of `alpha`.
            let is_tested = self.model() == Model::Logistic && below >= 0.0;
            let chance = if is_tested { -alpha * (-PASS_DECAY * below).exp_m1() } else { alpha };
            (is_tested && has_passed) || winnings(&scores, mean, least_bet) * chance >= 1.0
        };
        if !is_ruled_out(LEAST_SCORE) {
            return None;
        }
        Some(-elo_of_score(bisect(LEAST_SCORE, 0.5, 48, |mean| !is_ruled_out(mean))))
    }
}

/// What a stake of 1 becomes, if it is shared among gamblers who bet all, a half, a quarter and so on of
/// what they have on each trial.
fn winnings(scores: &Scores, mean: f64, least_bet: f64) -> f64 {
    let bets: Vec<f64> = std::iter::successors(Some(1.0), |bet| {
        Some(bet / 2.0).filter(|&half| half >= least_bet.clamp(1e-4, 0.5))
    })
    .collect();
    let growth = |bet: &f64| {
        let seen = scores.bins.iter().filter(|bin| bin.count > 0.0);
        seen.map(|bin| bin.count * (bet * (bin.score / mean - 1.0)).ln_1p()).sum::<f64>().exp()
    };
    bets.iter().map(growth).sum::<f64>() / bets.len() as f64
}
