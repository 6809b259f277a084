//! A sequential test of whether a rating is still at its target: Anderson's (1960) triangular test.
//!
//! Its two bounds close in on one threshold as the games add up, so it has a greatest length. The
//! target may have an error of its own, which more games do not shrink.

use statrs::distribution::{ContinuousCDF, Normal};

use crate::Verdict;
use crate::root::bisect;

/// The share of the tolerance that the target's own error must leave to the games. With less, a test
/// would have nearly no end.
const LEAST_ROOM: f64 = 0.2;
/// A test catches a rating that has moved from its true value, and not just one that is off its
/// target, as far as that leaves this much room.
const WANTED_ROOM: f64 = 0.15;
/// How fast the bounds close in, as a share of the tolerance. The usual quarter would shorten the
/// longest tests, but nearly all ratings are far from the threshold, and those end sooner with this.
const SLOPE: f64 = 0.1;
/// The share of the allowed false alarms that is planned for. The rest is for the error of taking a
/// pooled estimate to be normal, with a known variance.
const BETA_SHARE: f64 = 0.65;
/// The shapes that are tried: how many times as far off the bound that fails starts as the other.
const ASYMMETRIES: [f64; 6] = [1.0, 1.5, 2.0, 3.0, 5.0, 8.0];

/// What is asked of a test. All distances are in Elo.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Demands {
    /// A rating that is this far off must be caught.
    pub(super) tolerance: f64,
    /// The standard error of the target.
    pub(super) target_error: f64,
    /// The chance of missing a rating that is off by the tolerance.
    pub(super) alpha: f64,
    /// The chance of a false alarm in one direction.
    pub(super) beta: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct TriangularTest {
    pub(super) demands: Demands,
    /// Where the bounds meet.
    pub(super) threshold: f64,
    /// The reciprocal of the variance at which the bounds meet.
    pub(super) final_information: f64,
    /// Where the bounds start, above and below 0, for the estimate's distance from the threshold
    /// times its information.
    fail_bound: f64,
    pass_bound: f64,
}

fn deviate(chance: f64) -> f64 {
    -Normal::standard().inverse_cdf(chance)
}

impl Demands {
    /// The least tolerance that the error of the target allows.
    pub(super) fn least_tolerance(&self) -> f64 {
        deviate(self.beta) * self.target_error / (1.0 - LEAST_ROOM)
    }

    /// The part of the target's error that can be allowed for in a rating that is off.
    fn error_when_off(&self) -> f64 {
        let room = (1.0 - WANTED_ROOM) * self.tolerance
            - deviate(BETA_SHARE * self.beta) * self.target_error;
        (room / deviate(self.alpha)).clamp(0.0, self.target_error)
    }
}

impl TriangularTest {
    /// The test that meets the `demands` and is soonest done with an unchanged rating. Their tolerance
    /// must be at least their least.
    pub(super) fn new(demands: Demands) -> Self {
        let tests = ASYMMETRIES.map(|asymmetry| Self::shortest(demands, asymmetry));
        let lengths = tests.map(|test| test.usual_information());
        let best = (0..tests.len()).min_by(|&a, &b| lengths[a].total_cmp(&lengths[b]));
        tests[best.unwrap_or(0)]
    }

    fn shortest(demands: Demands, asymmetry: f64) -> Self {
        let Demands { tolerance, target_error, alpha, beta } = demands;
        let with_variance = |log_variance: f64| {
            let final_information = (-log_variance).exp() / tolerance.powi(2);
            let pass_bound = 2.0 * SLOPE * tolerance * final_information / (1.0 + asymmetry);
            let fail_bound = asymmetry * pass_bound;
            let test =
                |threshold| Self { demands, threshold, final_information, fail_bound, pass_bound };
            let is_safe =
                |threshold| 1.0 - test(threshold).miss(0.0, target_error) <= BETA_SHARE * beta;
            test(bisect(0.0, 2.0 * tolerance, 16, is_safe))
        };
        let is_too_short = |log_variance| {
            with_variance(log_variance).miss(tolerance, demands.error_when_off()) > alpha
        };
        with_variance(bisect(-12.0, 0.0, 12, is_too_short))
    }

    /// The chance of passing a rating that is `off` its target, with a further normal `error`.
    pub(super) fn miss(&self, off: f64, error: f64) -> f64 {
        self.mean_over_last_estimate(off, error, |drift| self.pass_chance(drift))
    }

    /// About the mean information at which the test of an unchanged rating ends.
    fn usual_information(&self) -> f64 {
        self.mean_over_last_estimate(0.0, self.demands.target_error, |drift| {
            let passes = self.pass_chance(drift);
            let time = ((1.0 - passes) * self.fail_bound - passes * self.pass_bound) / drift;
            time / (1.0 + time / self.final_information)
        })
    }

    /// Given the estimate that the greatest length would give, a change of time turns the triangle into
    /// Wald's parallel bounds. That estimate's distance from the threshold is then the drift.
    fn mean_over_last_estimate(&self, off: f64, error: f64, of_drift: impl Fn(f64) -> f64) -> f64 {
        const STEPS: i32 = 50;
        const REACH: f64 = 5.0;
        const LEAST_DRIFT: f64 = 1e-4;
        let deviation = (error.powi(2) + 1.0 / self.final_information).sqrt();
        let mut sum = 0.0;
        let mut weights = 0.0;
        for step in -STEPS..=STEPS {
            let deviate = REACH * f64::from(step) / f64::from(STEPS);
            let drift = off - self.threshold + deviate * deviation;
            let weight = (-deviate * deviate / 2.0).exp();
            sum += weight * of_drift(drift.abs().max(LEAST_DRIFT).copysign(drift));
            weights += weight;
        }
        sum / weights
    }

    /// The chance that a Brownian motion with this drift reaches the lower of parallel bounds first.
    fn pass_chance(&self, drift: f64) -> f64 {
        let width = self.fail_bound + self.pass_bound;
        let reaches_first = |other_bound: f64| {
            (-2.0 * drift.abs() * other_bound).exp_m1() / (-2.0 * drift.abs() * width).exp_m1()
        };
        if drift < 0.0 {
            reaches_first(self.fail_bound)
        } else {
            1.0 - reaches_first(self.pass_bound)
        }
    }

    /// The verdict on an estimate that is `off` its target in the direction of the test.
    pub(super) fn verdict(&self, off: f64, variance: f64) -> Verdict {
        let lacking = (variance - 1.0 / self.final_information).max(0.0);
        if off > self.threshold + self.fail_bound * lacking {
            Verdict::Fail
        } else if off <= self.threshold - self.pass_bound * lacking {
            Verdict::Pass
        } else {
            Verdict::Undecided
        }
    }
}
