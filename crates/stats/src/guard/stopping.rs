//! The lead at the stop of a check.
//!
//! A check passes soonest when its estimate is near the target, and fails soonest when it is far off. So
//! the check is run again on normal errors, to find the true lead at which half of all runs would end
//! with a higher estimate than this one, and those at which 2.5% and 97.5% would (Emerson and Fleming, 1990).

use super::{Check, GROWTH};
use crate::random::Random;
use crate::root::bisect;
use crate::{Estimate, Verdict};

/// Each run is also taken with its errors reversed.
const RUNS: usize = 1000;
/// No figure lies further than so many standard errors from the plain estimate.
const MAX_DEVIATE: f64 = 6.0;

pub(super) fn estimate(check: &Check) -> Estimate {
    let (Some(seen), Some(variance)) = (check.lead.value, check.variances.last()) else {
        return check.lead;
    };
    let looks = looks(check);
    let mut random = Random::new(0);
    let runs: Vec<Vec<f64>> = (0..RUNS).map(|_| errors(&looks, &mut random)).collect();
    let ends_higher = |truth: f64, errors: &[f64], sign: f64| {
        let mut lead = truth;
        for (error, information) in errors.iter().zip(&looks) {
            lead = truth + sign * error;
            let off = check.direction(lead) * (lead - check.target);
            if check.test.verdict(off, 1.0 / information) != Verdict::Undecided {
                break;
            }
        }
        usize::from(lead > seen)
    };
    let reach = MAX_DEVIATE * variance.sqrt();
    let [low, value, high] = [0.025, 0.5, 0.975].map(|share| {
        let is_past = |truth| {
            let both =
                |run: &Vec<f64>| ends_higher(truth, run, 1.0) + ends_higher(truth, run, -1.0);
            runs.iter().map(both).sum::<usize>() as f64 > share * (2 * RUNS) as f64
        };
        Some(bisect(seen - reach, seen + reach, 12, is_past))
    });
    Estimate { value, low, high }
}

/// The information at each look that the check had, and at those that it would have had with no verdict.
fn looks(check: &Check) -> Vec<f64> {
    let mut looks: Vec<f64> = check.variances.iter().map(|variance| 1.0 / variance).collect();
    let mut information = looks[looks.len() - 1];
    // A variance depends on the estimate, so an early one can be too small.
    let mut later = f64::INFINITY;
    for look in looks.iter_mut().rev() {
        later = later.min(*look);
        *look = later;
    }
    let usual_step = information / looks.len() as f64;
    while check.verdict != Verdict::Undecided && information < check.test.final_information {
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
