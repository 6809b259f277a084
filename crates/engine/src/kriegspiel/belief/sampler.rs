//! Sampling a square in proportion to its weight, with no branch to mispredict.

use kriegbench_board::Square;

use crate::Rng;

/// More than an army has men, or a queen has moves.
const CAPACITY: usize = 32;
/// The number of equally likely values that a sample is made from.
const RESOLUTION: u32 = 1 << 16;

pub(super) struct WeightedSampler {
    squares: [Square; CAPACITY],
    cumulative: [f32; CAPACITY],
    len: usize,
    total: f32,
}

impl Default for WeightedSampler {
    #[inline(always)]
    fn default() -> Self {
        Self {
            squares: [Square::A1; CAPACITY],
            cumulative: [f32::MAX; CAPACITY],
            len: 0,
            total: 0.0,
        }
    }
}

impl WeightedSampler {
    #[inline(always)]
    pub(super) fn push(&mut self, square: Square, weight: f32) {
        self.total += weight;
        // `len` never reaches `CAPACITY`. The `%` only spares a bounds check.
        self.squares[self.len % CAPACITY] = square;
        self.cumulative[self.len % CAPACITY] = self.total;
        self.len += 1;
    }

    #[inline(always)]
    pub(super) fn sample(&self, rng: &mut Rng) -> Option<Square> {
        let threshold = self.total * (rng.below(RESOLUTION) as f32 / RESOLUTION as f32);
        let index: u32 = self.cumulative.iter().map(|&total| u32::from(total <= threshold)).sum();
        self.squares[..self.len].get(index as usize).copied()
    }
}
