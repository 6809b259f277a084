//! Which differences of rating the games determine at all.

use crate::bradley_terry::Cell;

/// Who took points from whom, directly or through others.
///
/// A's lead over B has a lower bound only if A took points from B, and an upper bound only if B
/// took points from A (Ford, 1957).
#[derive(Debug)]
pub(crate) struct Links {
    scored_against: Vec<Vec<bool>>,
    met: Vec<Vec<bool>>,
}

impl Links {
    /// The differences among `anchors` are given, so they count as linked.
    pub(crate) fn new(engines: usize, cells: &[Cell], anchors: &[usize]) -> Self {
        let is_given = |a, b| a == b || (anchors.contains(&a) && anchors.contains(&b));
        let alone: Vec<Vec<bool>> =
            (0..engines).map(|a| (0..engines).map(|b| is_given(a, b)).collect()).collect();
        let (mut scored_against, mut met) = (alone.clone(), alone);
        for cell in cells {
            scored_against[cell.white][cell.black] |= cell.white_points > 0.0;
            scored_against[cell.black][cell.white] |= cell.white_points < cell.games;
            met[cell.white][cell.black] = true;
            met[cell.black][cell.white] = true;
        }
        Self { scored_against: transitive_closure(scored_against), met: transitive_closure(met) }
    }

    pub(crate) fn has_scored_against(&self, engine: usize, other: usize) -> bool {
        self.scored_against[engine][other]
    }

    /// The sets of engines that games connect, each in ascending order.
    pub(crate) fn groups(&self) -> Vec<Vec<usize>> {
        let group = |a: usize| (0..self.met.len()).filter(|&b| self.met[a][b]).collect::<Vec<_>>();
        (0..self.met.len()).filter_map(|a| Some(group(a)).filter(|group| group[0] == a)).collect()
    }

    /// The largest part of `group` whose differences are all finite, or all of it if none is.
    pub(crate) fn core(&self, group: &[usize]) -> Vec<usize> {
        let peers = |&a: &usize| -> Vec<usize> {
            let is_peer =
                |&b: &usize| self.has_scored_against(a, b) && self.has_scored_against(b, a);
            group.iter().copied().filter(is_peer).collect()
        };
        let largest = group.iter().map(peers).max_by_key(Vec::len);
        largest.filter(|core| core.len() > 1).unwrap_or_else(|| group.to_vec())
    }
}

fn transitive_closure(mut reaches: Vec<Vec<bool>>) -> Vec<Vec<bool>> {
    for via in 0..reaches.len() {
        let onward = reaches[via].clone();
        for row in reaches.iter_mut().filter(|row| row[via]) {
            row.iter_mut().zip(&onward).for_each(|(cell, &more)| *cell |= more);
        }
    }
    reaches
}
