//! How far each result is from what the ratings expect.

use kriegbench_game::Error;
use kriegbench_stats::{Fit, RatingPool};

use super::standings::meeting;
use crate::config::Slot;
use crate::store::{Entry, Run};

/// Ratings from all the stored games, which need only their results.
pub struct Upsets {
    /// One for each variant.
    fits: Vec<Fit>,
}

impl Upsets {
    pub fn of(run: &Run) -> Result<Self, Error> {
        let config = run.config();
        let mut pools: Vec<RatingPool> =
            config.variants.iter().map(|_| RatingPool::new(config.engines.len())).collect();
        run.for_each_result(|_, slot, half_points| {
            pools[slot.variant].add_round(&[meeting(slot, half_points)]);
        })?;
        Ok(Self { fits: pools.into_iter().map(|pool| pool.fit(&[])).collect() })
    }

    /// In hundredths of a point: nearly 100 if a sure favourite lost, and nearly 0 if it won.
    pub fn size(&self, slot: Slot, half_points: u8) -> u8 {
        let [white, black] = slot.engines();
        let expected = self.fits[slot.variant].expected_score(white, black);
        (100.0 * (f64::from(half_points) / 2.0 - expected).abs()).round() as u8
    }

    /// A game with no result is none.
    pub fn size_of(&self, entry: &Entry) -> u8 {
        entry.half_points().map_or(0, |half_points| self.size(entry.slot, half_points))
    }
}
