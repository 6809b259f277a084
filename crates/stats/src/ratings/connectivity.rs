//! Which differences of rating the games determine at all.

use super::likelihood::Cell;

/// Who took points from whom, directly or through others.
///
/// A's lead over B has a lower bound only if A took points from B, and an upper bound only if B
/// took points from A (Ford, 1957).
#[derive(Debug)]
pub(super) struct Connectivity {
    scored_against: Relation,
    /// The sets of two or more engines that games connect, each in ascending order.
    pub(super) groups: Vec<Vec<usize>>,
}

impl Connectivity {
    /// The differences among `anchors` are given, so they count as connected.
    pub(super) fn new(engines: usize, cells: &[Cell], anchors: &[usize]) -> Self {
        let mut scored_against = Relation::identity(engines);
        for &anchor in anchors {
            scored_against.insert(anchor, anchors[0]);
            scored_against.insert(anchors[0], anchor);
        }
        let mut met = scored_against.clone();
        for cell in cells {
            if cell.white_points > 0.0 {
                scored_against.insert(cell.white(), cell.black());
            }
            if cell.white_points < cell.games {
                scored_against.insert(cell.black(), cell.white());
            }
            met.insert(cell.white(), cell.black());
            met.insert(cell.black(), cell.white());
        }
        scored_against.close();
        met.close();
        let mut groups = met.classes(0..engines);
        groups.retain(|group| group.len() > 1);
        Self { scored_against, groups }
    }

    pub(super) fn has_scored_against(&self, engine: usize, other: usize) -> bool {
        self.scored_against.contains(engine, other)
    }

    /// The largest part of `group` whose differences are all finite, or all of it if none is.
    /// Of parts of one size, it is the one with the highest engine number.
    pub(super) fn core(&self, group: &[usize]) -> Vec<usize> {
        let parts = self.scored_against.classes(group.iter().copied());
        match parts.into_iter().max_by_key(|part| (part.len(), part.last().copied())) {
            Some(core) if core.len() > 1 => core,
            _ => group.to_vec(),
        }
    }
}

/// A square matrix of bits.
#[derive(Clone, Debug)]
struct Relation {
    rows: Vec<Vec<u64>>,
}

impl Relation {
    fn identity(size: usize) -> Self {
        let mut relation = Self { rows: vec![vec![0; size.div_ceil(64)]; size] };
        for index in 0..size {
            relation.insert(index, index);
        }
        relation
    }

    fn insert(&mut self, from: usize, to: usize) {
        self.rows[from][to / 64] |= 1 << (to % 64);
    }

    fn contains(&self, from: usize, to: usize) -> bool {
        self.rows[from][to / 64] & (1 << (to % 64)) != 0
    }

    /// The transitive closure, by Warshall's algorithm.
    fn close(&mut self) {
        for via in 0..self.rows.len() {
            let onward = self.rows[via].clone();
            for from in 0..self.rows.len() {
                if self.contains(from, via) {
                    for (word, more) in self.rows[from].iter_mut().zip(&onward) {
                        *word |= more;
                    }
                }
            }
        }
    }

    /// Sorts `members` into sets that reach each other. The relation must be closed.
    fn classes(&self, members: impl Iterator<Item = usize>) -> Vec<Vec<usize>> {
        let mut classes: Vec<Vec<usize>> = Vec::new();
        for member in members {
            let is_peer = |other| self.contains(member, other) && self.contains(other, member);
            match classes.iter_mut().find(|class| is_peer(class[0])) {
                Some(class) => class.push(member),
                None => classes.push(vec![member]),
            }
        }
        classes
    }
}
