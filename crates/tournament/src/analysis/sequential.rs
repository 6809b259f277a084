//! The one driver of the sequential probability ratio test.

use kriegbench_stats::{Sprt, Verdict};

use super::PairCounts;

/// A test, and where it stands.
#[derive(Clone, Copy, Debug)]
pub struct SequentialTest {
    pub sprt: Sprt,
    /// The log-likelihood ratio.
    pub llr: f64,
    pub verdict: Verdict,
}

impl SequentialTest {
    pub fn new(sprt: Sprt) -> Self {
        Self { sprt, llr: 0.0, verdict: Verdict::Undecided }
    }

    /// Takes in the counts after one more pair, or one more game where there are no pairs.
    pub fn update(&mut self, counts: &PairCounts) {
        let trials = counts.trials();
        self.llr = self.sprt.llr(&trials);
        self.verdict = self.sprt.judge(&trials);
    }
}
