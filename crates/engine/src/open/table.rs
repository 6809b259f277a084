//! The transposition table.

/// How a stored score relates to the true one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Bound {
    Exact,
    AtLeast,
    AtMost,
}

#[derive(Clone, Copy)]
pub(super) struct Entry<M> {
    pub(super) key: u64,
    pub(super) best: Option<M>,
    pub(super) score: i16,
    pub(super) depth: u8,
    pub(super) bound: Bound,
}

pub(super) struct Table<M>(Vec<Option<Entry<M>>>);

impl<M> Default for Table<M> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<M: Copy> Table<M> {
    /// Sizes the table for a game's first search, of `nodes` nodes. The size is part of how the
    /// engine plays.
    pub(super) fn allocate(&mut self, nodes: u32) {
        if self.0.is_empty() {
            self.0 = vec![None; (nodes.clamp(256, 1 << 16) * 4).next_power_of_two() as usize];
        }
    }

    fn index(&self, key: u64) -> usize {
        (key & (self.0.len() as u64 - 1)) as usize
    }

    pub(super) fn get(&self, key: u64) -> Option<Entry<M>> {
        self.0[self.index(key)].filter(|entry| entry.key == key)
    }

    /// Always replaces, but keeps the position's old move where the new entry has none.
    pub(super) fn put(&mut self, entry: Entry<M>) {
        let (index, old_best) =
            (self.index(entry.key), self.get(entry.key).and_then(|old| old.best));
        self.0[index] = Some(Entry { best: entry.best.or(old_best), ..entry });
    }
}
