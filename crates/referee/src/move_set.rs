//! A set of moves that can be counted and indexed without being listed.

use std::fmt;

use kriegbench_board::{BitBoard, Move, Piece, Square, nth_square};

/// Sixteen men, of which eight may each promote in three more ways.
const MAX_GROUPS: usize = 16 + 8 * 3;

/// Moves of one army, in a fixed order that seeded choices may rely on: by the kind of man (pawn,
/// knight, bishop, rook, queen, king), its square (a1, b1 … h8), the promotion (queen, rook,
/// bishop, knight) and the target square.
#[derive(Clone)]
pub struct MoveSet {
    groups: [Group; MAX_GROUPS],
    group_count: usize,
    /// The index of each group's first move.
    starts: [i16; MAX_GROUPS],
    /// For the square of each man, its last group. Other squares hold stale numbers.
    last_group: [u8; Square::NUM],
    len: u32,
}

/// The moves that differ only in their target.
#[derive(Clone, Copy)]
struct Group {
    from: Square,
    promotion: Option<Piece>,
    targets: BitBoard,
}

impl Group {
    const EMPTY: Self = Self { from: Square::A1, promotion: None, targets: BitBoard::EMPTY };

    #[inline]
    fn move_to(&self, to: Square) -> Move {
        Move { from: self.from, to, promotion: self.promotion }
    }
}

/// Fills a [`MoveSet`]. It has counters of its own, which can stay in registers.
pub(crate) struct GroupWriter<'a> {
    set: &'a mut MoveSet,
    group_count: usize,
    len: u32,
}

impl GroupWriter<'_> {
    /// Adds a group. The groups of one man must be added in a row.
    #[inline(always)]
    pub(crate) fn push(&mut self, from: Square, promotion: Option<Piece>, targets: BitBoard) {
        let index = self.group_count;
        self.set.groups[index] = Group { from, promotion, targets };
        self.set.starts[index] = self.len as i16;
        self.set.last_group[from as usize] = index as u8;
        self.group_count += 1;
        self.len += targets.len();
    }
}

impl MoveSet {
    #[inline]
    pub(crate) fn clear(&mut self) {
        self.group_count = 0;
        self.len = 0;
    }

    /// Replaces the moves with those that `add_groups` gives the writer.
    #[inline(always)]
    pub(crate) fn refill(&mut self, add_groups: impl FnOnce(&mut GroupWriter<'_>)) {
        let mut writer = GroupWriter { set: self, group_count: 0, len: 0 };
        add_groups(&mut writer);
        writer.set.group_count = writer.group_count;
        writer.set.len = writer.len;
    }

    #[inline]
    pub(crate) fn remove(&mut self, mv: Move) {
        let last = usize::from(self.last_group[mv.from as usize]);
        let Some(groups) = self.groups[..self.group_count].get(..=last) else { return };
        let Some(index) = groups.iter().rposition(|group| group.move_to(mv.to) == mv) else {
            return;
        };
        if !self.groups[index].targets.has(mv.to) {
            return;
        }
        self.groups[index].targets -= mv.to.bitboard();
        self.len -= 1;
        // The group had a move, so exactly the groups after it start later. A pass over the whole
        // array compiles to a few vector instructions, with no branch.
        let own_start = self.starts[index];
        for start in &mut self.starts {
            *start -= i16::from(*start > own_start);
        }
    }

    #[inline]
    pub fn len(&self) -> u32 {
        self.len
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The move at `index`, from 0.
    #[inline(always)]
    pub fn get(&self, index: u32) -> Option<Move> {
        if index >= self.len {
            return None;
        }
        let index = index as i16;
        let found = self.starts[..self.group_count].partition_point(|&start| start <= index) - 1;
        let group = &self.groups[found];
        let index_in_group = (index - self.starts[found]) as u32;
        Some(group.move_to(nth_square(group.targets, index_in_group)))
    }

    /// The moves, in order.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Move> {
        self.groups[..self.group_count]
            .iter()
            .flat_map(|group| group.targets.iter().map(|to| group.move_to(to)))
    }
}

impl Default for MoveSet {
    fn default() -> Self {
        Self {
            groups: [Group::EMPTY; MAX_GROUPS],
            group_count: 0,
            starts: [0; MAX_GROUPS],
            last_group: [0; Square::NUM],
            len: 0,
        }
    }
}

impl fmt::Debug for MoveSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
