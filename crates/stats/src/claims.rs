//! What may be said of a pool in words.

use crate::{Estimate, Scores};

/// An anchor that scores less than this against every opponent, or leaves them less, is saturated.
const SATURATED_SHARE: f64 = 0.05;

/// An engine that leads by 100 Elo wins so many trials in a row less than once in 1,000 times.
const SATURATED_STREAK: f64 = 16.0;

/// Whether an anchor's `pairings`, each from its own side, show it to be far from all its opponents.
pub fn is_saturated(pairings: &[Scores]) -> bool {
    let mut trials = 0.0;
    let mut pairings_won = 0;
    for scores in pairings {
        let share = scores.mean();
        if (share - 0.5).abs() <= 0.5 - SATURATED_SHARE {
            return false;
        }
        trials += scores.trials();
        pairings_won += usize::from(share > 0.5);
    }
    // The trial that sets the direction of a streak is no evidence.
    let is_one_way = pairings_won == 0 || pairings_won == pairings.len();
    let streaks = if is_one_way { 1 } else { pairings.len() };
    trials - streaks as f64 >= SATURATED_STREAK
}

/// Whether the first of a group is shown to be stronger than all the others. `elos` are their
/// ratings, best first, and `gap` is the lead of the first over the second.
///
/// Among engines that are measured equally well, a lead over the second is enough (Gutmann and
/// Maymin, 1987). One further down whose interval reaches higher has to be ruled out by itself.
pub fn has_clear_leader(elos: &[Estimate], gap: Estimate) -> bool {
    let [first, second, others @ ..] = elos else {
        return false;
    };
    let is_behind =
        |other: &Estimate| highest(*other) <= highest(*second) || least_lead(*first, *other) > 0.0;
    gap.low > Some(0.0) && others.iter().all(is_behind)
}

/// An anchor has a value and no interval.
fn highest(elo: Estimate) -> f64 {
    elo.high.or(elo.value).unwrap_or(f64::INFINITY)
}

/// The lower bound of a lead, if the errors of the two ratings are independent.
fn least_lead(ahead: Estimate, behind: Estimate) -> f64 {
    let lowest = ahead.low.or(ahead.value).unwrap_or(f64::NEG_INFINITY);
    match (ahead.value, behind.value) {
        (Some(first), Some(other)) => {
            first - other - (first - lowest).hypot(highest(behind) - other)
        }
        _ => lowest - highest(behind),
    }
}
