//! The lead at the stop of a check.
//!
//! A check passes soonest when its estimate is near the target, and fails soonest when it is far off. So
//! the check is run again on normal errors, to find the true lead at which half of all runs would end
//! with a higher estimate than this one, and those at which 2.5% and 97.5% would (Emerson and Fleming, 1990).

use super::check::{Check, GROWTH};
use super::pool::{Pool, contrast};
use crate::random::Random;
use crate::root::bisect;
use crate::{Estimate, Verdict};

/// Each run is also taken with its errors reversed.
const RUNS: usize = 1000;
/// No figure lies further than so many standard errors from the plain estimate.
const MAX_DEVIATE: f64 = 6.0;

/// `pool` has the games up to the check's last look.
pub(super) fn estimate(check: &Check, pool: &Pool) -> Estimate {
    let Some(&(seen, variance)) = check.looks.last() else {
        return check.lead;
    };
    let weights = contrast(pool.size(), check.engines);
    let fit = pool.fit();
    let near = |truth| pool.fit_near(&fit, &weights, truth).measure(&weights);
    // The more lopsided side of the target is measured less well, so it takes longer to decide.
    let [below, above] = [-1.0, 1.0].map(|side| near(check.target + side * check.test.threshold).1);
    let own_side = if check.direction(seen) < 0.0 { below } else { above };
    let side_scale =
        |lead| if check.direction(lead) < 0.0 { below / own_side } else { above / own_side };
    let looks = looks(check, side_scale);
    let mut random = Random::new(0);
    let runs: Vec<Vec<f64>> = (0..RUNS).map(|_| errors(&looks, &mut random)).collect();
    let ends_higher = |truth: f64, errors: &[f64], sign: f64| {
        let mut lead = truth;
        for (error, information) in errors.iter().zip(&looks) {
            lead = truth + sign * error;
            let off = check.direction(lead) * (lead - check.target);
            if check.test.verdict(off, side_scale(lead) / information) != Verdict::Undecided {
                break;
            }
        }
        usize::from(lead > seen)
    };
    let (plain, plain_variance) = fit.measure(&weights);
    let [reach, plain_reach] = [variance, plain_variance].map(|each| MAX_DEVIATE * each.sqrt());
    let [low, value, high] = [0.025, 0.5, 0.975].map(|share| {
        let is_past = |truth| {
            let both =
                |run: &Vec<f64>| ends_higher(truth, run, 1.0) + ends_higher(truth, run, -1.0);
            runs.iter().map(both).sum::<usize>() as f64 > share * (2 * RUNS) as f64
        };
        let deviate = (seen - bisect(seen - reach, seen + reach, 12, is_past)) / variance.sqrt();
        // A lopsided lead has a larger error, so each true lead is judged by its own.
        bisect(plain - plain_reach, plain + plain_reach, 14, |truth| {
            let (lead, variance) = near(truth);
            lead - truth < deviate * variance.sqrt()
        })
    });
    // After a sweep only the prior keeps the rating finite.
    let [has_won, has_lost] = pool.sweeps_of(check.engines[0]);
    Estimate {
        value: (!has_won && !has_lost).then_some(value),
        low: (!has_lost).then_some(low),
        high: (!has_won).then_some(high),
    }
}

/// The information at each look that the check had, and at those that it would have had with no verdict.
fn looks(check: &Check, side_scale: impl Fn(f64) -> f64) -> Vec<f64> {
    let mut looks: Vec<f64> =
        check.looks.iter().map(|&(lead, variance)| side_scale(lead) / variance).collect();
    let mut information = looks[looks.len() - 1];
    // A variance depends on the estimate, so an early one can be too small.
    let mut later = f64::INFINITY;
    for look in looks.iter_mut().rev() {
        later = later.min(*look);
        *look = later;
    }
    let usual_step = information / looks.len() as f64;
    let scale = side_scale(f64::MIN).max(side_scale(f64::MAX));
    while check.verdict != Verdict::Undecided && information < scale * check.test.final_information
    {
        information += usual_step.max(information / GROWTH as f64);
        looks.push(information);
    }
    looks
}

/// The error of the estimate at each look, in one run.
fn errors(looks: &[f64], random: &mut Random) -> Vec<f64> {
    let mut sum = 0.0;
    let mut before = 0.0;
    let error = |&information: &f64| {
        sum += (information - before).sqrt() * random.normal();
        before = information;
        sum / information
    };
    looks.iter().map(error).collect()
}
