//! The transposition table.

/// The table has this many entries for each node of the budget, within these numbers of nodes.
const ENTRIES_PER_NODE: u32 = 4;
const MIN_NODES: u32 = 256;
const MAX_NODES: u32 = 1 << 16;

/// How a stored score bounds the true one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Bound {
    Exact,
    Lower,
    Upper,
}

#[derive(Clone, Copy)]
pub(super) struct Entry<M> {
    pub(super) key: u64,
    pub(super) best_move: Option<M>,
    pub(super) score: i16,
    pub(super) depth: u8,
    pub(super) bound: Bound,
}

pub(super) struct TranspositionTable<M> {
    /// Their number is a power of two.
    entries: Vec<Option<Entry<M>>>,
}

impl<M: Copy> TranspositionTable<M> {
    pub(super) fn new() -> Self {
        Self { entries: Vec::new() }
    }

    /// Sizes the table for a game's first search, of `nodes` nodes. The size is part of how the
    /// engine plays.
    pub(super) fn allocate(&mut self, nodes: u32) {
        if self.entries.is_empty() {
            let len = (nodes.clamp(MIN_NODES, MAX_NODES) * ENTRIES_PER_NODE).next_power_of_two();
            self.entries = vec![None; len as usize];
        }
    }

    fn index(&self, key: u64) -> usize {
        (key & (self.entries.len() as u64 - 1)) as usize
    }

    pub(super) fn probe(&self, key: u64) -> Option<Entry<M>> {
        self.entries[self.index(key)].filter(|entry| entry.key == key)
    }

    /// Always replaces, but keeps the position's old move where the new entry has none.
    pub(super) fn store(&mut self, entry: Entry<M>) {
        let index = self.index(entry.key);
        let old_move = self.probe(entry.key).and_then(|old| old.best_move);
        self.entries[index] = Some(Entry { best_move: entry.best_move.or(old_move), ..entry });
    }
}
