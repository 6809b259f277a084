//! The games that stand out by their length or their ending. They are noted as they are stored, so that a
//! report can show them without reading the journal through.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use kriegbench_board::Ending;

use crate::least::Least;

/// So many games of each kind are kept.
const GAMES: usize = 20;

/// Of games that are alike, the earliest in the schedule are kept, wherever they lie in the file.
#[derive(Debug)]
pub struct Landmarks {
    shortest: Least<(u64, u64)>,
    longest: Least<(Reverse<u64>, u64)>,
    /// By the index of the variant.
    endings: BTreeMap<(usize, Ending), Least<u64>>,
}

impl Landmarks {
    pub(super) fn new() -> Self {
        Self { shortest: Least::new(GAMES), longest: Least::new(GAMES), endings: BTreeMap::new() }
    }

    pub(super) fn note(&mut self, index: u64, variant: usize, ending: Ending, plies: u64) {
        self.shortest.offer((plies, index), ());
        self.longest.offer((Reverse(plies), index), ());
        self.endings.entry((variant, ending)).or_insert_with(|| Least::new(GAMES)).offer(index, ());
    }

    /// The indices of the shortest games, of the longest, and of those of each ending.
    pub fn kinds(&self) -> Vec<Vec<u64>> {
        let shortest = self.shortest.keys().map(|&(_, index)| index).collect();
        let longest = self.longest.keys().map(|&(_, index)| index).collect();
        let endings = self.endings.values().map(|first| first.keys().copied().collect());
        [shortest, longest].into_iter().chain(endings).collect()
    }
}
