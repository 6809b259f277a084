//! One sequential test of a guard.

use super::pool::Pool;
use super::triangular::{Demands, TriangularTest};
use crate::{Estimate, Verdict};

/// A round has about one in so many of the pairs before it.
pub(super) const GROWTH: u64 = 10;

/// The test of one engine's lead over another: of a level over the anchor, which may be off either
/// way, or over the level below it, which may only be too small.
#[derive(Clone, Debug)]
pub struct Check {
    pub engines: [usize; 2],
    pub target: f64,
    /// It is final once it is not undecided.
    pub verdict: Verdict,
    /// The lead by the games up to the verdict.
    pub lead: Estimate,
    pub(super) test: TriangularTest,
    /// The lead and its variance as the test took them, at each look up to the verdict.
    pub(super) looks: Vec<(f64, f64)>,
    /// The games up to the verdict, once there is one.
    pub(super) final_pool: Option<Pool>,
}

impl Check {
    pub fn is_of_order(&self) -> bool {
        self.engines[1] != 0
    }

    /// The side of the target on which `lead` is tested, as 1 or −1.
    pub(super) fn direction(&self, lead: f64) -> f64 {
        if self.is_of_order() || lead < self.target { -1.0 } else { 1.0 }
    }

    /// The least chance that it catches a move of the true rating by the tolerance. A target that errs
    /// the same way hides a part of such a move.
    pub fn power(&self) -> f64 {
        let Demands { tolerance, target_error, .. } = self.test.demands;
        1.0 - self.test.miss(tolerance, target_error)
    }
}
