//! The one driver of the sequential probability ratio test.

use kriegbench_stats::{Sprt, Verdict};

use super::PairCounts;

/// After this many repeats in a row, the engines are taken to have no other games to give.
const MAX_REPEATS_IN_A_ROW: u64 = 100;

#[derive(Clone, Copy, Debug)]
pub struct SequentialTest {
    pub sprt: Sprt,
    /// The trials that are evidence.
    pub counts: PairCounts,
    /// The log-likelihood ratio.
    pub llr: f64,
    pub verdict: Verdict,
    repeats_in_a_row: u64,
}

impl SequentialTest {
    pub fn new(sprt: Sprt) -> Self {
        Self {
            sprt,
            counts: PairCounts::default(),
            llr: 0.0,
            verdict: Verdict::Undecided,
            repeats_in_a_row: 0,
        }
    }

    /// Takes in one more pair, or one more game where there are no pairs. A repeat is no evidence.
    pub fn add(&mut self, half_points: &[u8], is_repeat: bool) {
        if is_repeat {
            self.repeats_in_a_row += 1;
            return;
        }
        self.repeats_in_a_row = 0;
        self.counts.add(half_points);
        let trials = self.counts.trials();
        self.llr = self.sprt.llr(&trials);
        self.verdict = Verdict::within(self.sprt.bounds_after(&trials), self.llr);
    }

    /// Whether nothing but repeats comes any more.
    pub fn has_only_repeats(&self) -> bool {
        self.repeats_in_a_row >= MAX_REPEATS_IN_A_ROW
    }
}
