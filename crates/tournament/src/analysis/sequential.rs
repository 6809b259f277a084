//! The one driver of the sequential probability ratio test.

use kriegbench_stats::{Sprt, Verdict};

use super::PairCounts;

/// A test, and where it stands.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SequentialTest {
    pub(crate) sprt: Sprt,
    /// The log-likelihood ratio.
    pub(crate) llr: f64,
}

impl SequentialTest {
    pub(crate) fn new(sprt: Sprt) -> Self {
        Self { sprt, llr: 0.0 }
    }

    /// Takes in the counts after one more pair, or one more game where there are no pairs.
    pub(crate) fn update(&mut self, counts: &PairCounts) {
        self.llr = self.sprt.llr(&counts.trials());
    }

    pub(crate) fn verdict(&self) -> Verdict {
        self.sprt.verdict(self.llr)
    }
}
