//! The tables of a stored run.

use kriegbench_game::Error;

use super::{AllPairs, PairStream, Tables, imported};
use crate::store::Run;

impl Run {
    /// The standings, pairings and endings of each variant, from all the stored games.
    pub fn tables(&self) -> Result<Tables, Error> {
        if !self.config().design.has_pairs() {
            return imported::tables(self);
        }
        Ok(PairStream::of_stored(self, AllPairs::default())?.finish(self).0)
    }
}
