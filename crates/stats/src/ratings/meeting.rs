//! The games that ratings are made from.

/// One game between two engines of a pool, which are numbered from 0.
#[derive(Clone, Copy, Debug)]
pub struct Meeting {
    pub white: usize,
    pub black: usize,
    /// White's result: 2 for a win, 1 for a draw, 0 for a loss.
    pub half_points: u8,
}

impl Meeting {
    pub(super) fn white_points(self) -> f64 {
        f64::from(self.half_points) / 2.0
    }
}
