//! The least few of many values, in bounded memory.

use std::collections::BTreeMap;

#[derive(Clone, Debug)]
pub(crate) struct Least<K, V = ()> {
    kept: BTreeMap<K, V>,
    capacity: usize,
}

impl<K: Ord, V> Least<K, V> {
    pub(crate) fn new(capacity: usize) -> Self {
        Self { kept: BTreeMap::new(), capacity }
    }

    pub(crate) fn offer(&mut self, key: K, value: V) {
        if self.kept.len() < self.capacity {
            self.kept.insert(key, value);
        } else if self.kept.last_key_value().is_some_and(|(last, _)| key < *last) {
            self.kept.pop_last();
            self.kept.insert(key, value);
        }
    }

    /// The least first.
    pub(crate) fn keys(&self) -> impl Iterator<Item = &K> {
        self.kept.keys()
    }

    pub(crate) fn into_values(self) -> impl Iterator<Item = V> {
        self.kept.into_values()
    }
}
