//! The first pass over the games, which counts them.

use super::fit::{Fit, FitOptions};
use super::likelihood::Cell;
use super::meeting::Meeting;

/// The most players that a pool is meant for. Memory grows with their square, and time with their
/// cube. Callers enforce it.
pub const MAX_PLAYERS: usize = 5_000;

/// The first of two passes over the games, neither of which keeps them.
///
/// ```
/// use kriegbench_stats::{Meeting, RatingPool};
///
/// let round = [
///     Meeting { white: 0, black: 1, half_points: 2 },
///     Meeting { white: 1, black: 0, half_points: 1 },
/// ];
/// let mut pool = RatingPool::new(2);
/// for _ in 0..100 {
///     pool.add_round(&round);
/// }
/// let mut fit = pool.fit(&[(1, 0.0)]);
/// for _ in 0..100 {
///     fit.add_round(&round);
/// }
/// assert!(fit.ratings().ranking[0].elo.low > Some(100.0));
/// ```
#[derive(Debug)]
pub struct RatingPool {
    /// For each engine, the cells in which it had White, in the order of Black's number.
    rows: Vec<Vec<Cell>>,
    pub options: FitOptions,
}

impl RatingPool {
    pub fn new(engines: usize) -> Self {
        Self { rows: vec![Vec::new(); engines], options: FitOptions::default() }
    }

    pub fn add_round(&mut self, round: &[Meeting]) {
        for game in round {
            let row = &mut self.rows[game.white];
            let place = row.partition_point(|cell| cell.black() < game.black);
            if row.get(place).is_none_or(|cell| cell.black() != game.black) {
                row.insert(place, Cell::new(game.white, game.black));
            }
            row[place].games += 1.0;
            row[place].white_points += game.white_points();
        }
    }

    /// Finds the most likely ratings. Each of `anchors` is an engine and the Elo that it is given.
    pub fn fit(self, anchors: &[(usize, f64)]) -> Fit {
        let engines = self.rows.len();
        let mut cells = Vec::with_capacity(self.rows.iter().map(Vec::len).sum());
        for row in self.rows {
            cells.extend(row);
        }
        Fit::new(engines, cells, anchors, self.options)
    }
}
