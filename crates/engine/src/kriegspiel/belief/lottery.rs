//! Drawing a square by its odds, with no branch to mispredict.

use kriegbench_board::Square;

use crate::Rng;

/// Holds up to 32 squares: more than an army has men, or a queen has moves.
pub(super) struct Lottery {
    squares: [Square; 32],
    running_totals: [f32; 32],
    len: usize,
    total: f32,
}

impl Default for Lottery {
    #[inline(always)]
    fn default() -> Self {
        Self { squares: [Square::A1; 32], running_totals: [f32::MAX; 32], len: 0, total: 0.0 }
    }
}

impl Lottery {
    #[inline(always)]
    pub(super) fn enter(&mut self, square: Square, odds: f32) {
        self.total += odds;
        (self.squares[self.len % 32], self.running_totals[self.len % 32]) = (square, self.total);
        self.len += 1;
    }

    #[inline(always)]
    pub(super) fn draw(&self, rng: &mut Rng) -> Option<Square> {
        let ticket = self.total * (rng.below(1 << 16) as f32 / 65536.0);
        let passed: u32 = self.running_totals.iter().map(|&total| u32::from(total <= ticket)).sum();
        self.squares[..self.len].get(passed as usize).copied()
    }
}
