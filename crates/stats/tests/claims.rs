//! Holding what a simulation counts to a stated rate.

use kriegbench_stats::Estimate;
use statrs::distribution::{Binomial, DiscreteCDF};

/// How often a 95% interval may miss the truth, at any size.
pub(crate) const MOST_MISSES: f64 = 0.07;

/// How far the true chance of passing a sequential test may lie from its forecast.
pub(crate) const FORECAST_ERROR: f64 = 0.05;

pub(crate) fn misses(estimate: Estimate, truth: f64) -> bool {
    estimate.low.is_some_and(|low| truth < low) || estimate.high.is_some_and(|high| high < truth)
}

/// Whether the interval has both its ends, and the truth between them.
pub(crate) fn covers(estimate: Estimate, truth: f64) -> bool {
    estimate.margin().is_some() && !misses(estimate, truth)
}

/// Whether chance explains so many `errors` in `runs` at the given `rate`. The level is low because
/// thousands of rates are checked.
pub(crate) fn is_within(errors: f64, runs: f64, rate: f64) -> bool {
    let binomial = Binomial::new(rate.min(1.0), runs as u64).unwrap();
    errors < 1.0 || binomial.sf(errors as u64 - 1) > 1e-4
}

/// Whether `share` of so many `runs` is within three standard errors of `rate`, or below it.
pub(crate) fn is_at_most(share: f64, rate: f64, runs: u32) -> bool {
    share <= rate + 3.0 * (rate * (1.0 - rate) / f64::from(runs)).sqrt()
}
