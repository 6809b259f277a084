//! The samples that a score or a test counts: pairs, or else single games.

use super::{Fingerprint, Repeats};
use crate::store::Entry;

/// Joins games that come in schedule order into trials, and tells the repeats among those.
pub struct Trials {
    /// The games of each.
    size: u64,
    /// Those of the present one so far.
    games: Vec<Entry>,
    pub(super) repeats: Repeats,
}

pub struct Trial<'a> {
    pub games: &'a [Entry],
    pub is_repeat: bool,
}

impl Trials {
    /// For trials of `size` games: 1 or 2.
    pub fn new(size: u64, repeats: Repeats) -> Self {
        Self { size, games: Vec::new(), repeats }
    }

    /// Takes in the next game, and gives the trial that it completes. One that lacks a game is passed over.
    pub fn push(&mut self, entry: Entry) -> Option<Trial<'_>> {
        let slot = entry.slot;
        self.games.retain(|earlier| earlier.index / self.size == entry.index / self.size);
        self.games.push(entry);
        if self.games.len() as u64 != self.size {
            return None;
        }
        let fingerprint =
            |entry: &Entry| Some(Fingerprint::of(&entry.game.record, entry.slot.is_swapped));
        let is_repeat = self.repeats.is_repeat(slot, self.games.iter().map(fingerprint));
        Some(Trial { games: &self.games, is_repeat })
    }
}
