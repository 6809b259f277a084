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
/// How fast the bounds close in, as a share of the tolerance.
const SLOPE: f64 = 0.25;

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
    threshold: f64,
    /// The reciprocal of the variance at which the bounds meet.
    pub(super) final_information: f64,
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
        let room = (1.0 - WANTED_ROOM) * self.tolerance - deviate(self.beta) * self.target_error;
        (room / deviate(self.alpha)).clamp(0.0, self.target_error)
    }
}

impl TriangularTest {
    /// The shortest test that meets the `demands`, whose tolerance must be at least their least.
    pub(super) fn new(demands: Demands) -> Self {
        let Demands { tolerance, target_error, alpha, beta } = demands;
        let with_variance = |log_variance: f64| {
            let test = |threshold| Self {
                demands,
                threshold,
                final_information: (-log_variance).exp() / tolerance.powi(2),
            };
            let is_safe = |threshold| test(threshold).crossing(-threshold, target_error) <= beta;
            test(bisect(0.0, 2.0 * tolerance, 20, is_safe))
        };
        let is_too_short = |log_variance| {
            with_variance(log_variance).miss(tolerance, demands.error_when_off()) > alpha
        };
        with_variance(bisect(-12.0, 0.0, 16, is_too_short))
    }

    /// The chance of passing a rating that is `off` its target, with a further normal `error`.
    pub(super) fn miss(&self, off: f64, error: f64) -> f64 {
        self.crossing(self.threshold - off, error)
    }

    /// The chance that the estimate ever reaches the upper bound, if the truth is `above` the threshold
    /// with a normal `error`. It leaves out that the other bound may come first, so it errs upwards.
    fn crossing(&self, above: f64, error: f64) -> f64 {
        const STEPS: i32 = 25;
        const REACH: f64 = 5.0;
        let normal = Normal::standard();
        let time = self.final_information;
        let slope = SLOPE * self.demands.tolerance;
        let height = slope * time;
        // The first passage of a Brownian motion through a line.
        let given = |truth: f64| {
            let drift = truth + slope;
            let beyond = normal.sf((height - drift * time) / time.sqrt());
            let returned = normal.sf((height + drift * time) / time.sqrt());
            beyond + (2.0 * height * drift + returned.ln()).exp()
        };
        if error == 0.0 {
            return given(above);
        }
        let deviates = (-STEPS..=STEPS).map(|step| REACH * f64::from(step) / f64::from(STEPS));
        let weight = |deviate: f64| (-deviate * deviate / 2.0).exp();
        let sum: f64 = deviates.clone().map(|z| weight(z) * given(above + z * error)).sum();
        sum / deviates.map(weight).sum::<f64>()
    }

    /// Where the bounds meet.
    pub(super) fn threshold(&self) -> f64 {
        self.threshold
    }

    /// The verdict on an estimate that is `off` its target in the direction of the test.
    pub(super) fn verdict(&self, off: f64, variance: f64) -> Verdict {
        let lacking = (self.final_information * variance - 1.0).max(0.0);
        let gap = SLOPE * self.demands.tolerance * lacking;
        if off > self.threshold + gap {
            Verdict::Fail
        } else if off <= self.threshold - gap {
            Verdict::Pass
        } else {
            Verdict::Undecided
        }
    }
}
