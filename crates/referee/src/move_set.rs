//! A set of moves that can be counted and indexed without being listed.

use arrayvec::ArrayVec;
use kriegbench_board::{BitBoard, Move, Piece, Square};

/// Sixteen men, of which eight may each promote in three more ways.
const MAX_GROUPS: usize = 16 + 8 * 3;

/// Moves of one army, in a fixed order that seeded choices may rely on: by the kind of man (pawn,
/// knight, bishop, rook, queen, king), its square (a1, b1 … h8), the promotion (queen, rook,
/// bishop, knight) and the target square.
#[derive(Clone, Debug, Default)]
pub struct MoveSet {
    groups: ArrayVec<Group, MAX_GROUPS>,
    len: u32,
}

#[derive(Clone, Copy, Debug)]
struct Group {
    from: Square,
    promotion: Option<Piece>,
    len: u8,
    targets: BitBoard,
}

impl Group {
    #[inline]
    fn move_to(&self, to: Square) -> Move {
        Move { from: self.from, to, promotion: self.promotion }
    }
}

impl MoveSet {
    #[inline]
    pub(crate) fn clear(&mut self) {
        self.groups.clear();
        self.len = 0;
    }

    #[inline]
    pub(crate) fn push(&mut self, from: Square, promotion: Option<Piece>, targets: BitBoard) {
        let len = targets.len();
        self.groups.push(Group { from, promotion, len: len as u8, targets });
        self.len += len;
    }

    #[inline]
    pub(crate) fn remove(&mut self, mv: Move) {
        for group in &mut self.groups {
            if group.move_to(mv.to) == mv && group.targets.has(mv.to) {
                group.targets -= mv.to.bitboard();
                group.len -= 1;
                self.len -= 1;
            }
        }
    }

    /// The number of moves.
    #[inline]
    pub fn len(&self) -> u32 {
        self.len
    }

    /// Whether there is no move.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The move at `index`, from 0.
    #[inline]
    pub fn get(&self, mut index: u32) -> Option<Move> {
        for group in &self.groups {
            match index.checked_sub(group.len.into()) {
                Some(rest) => index = rest,
                None => {
                    return group.targets.iter().nth(index as usize).map(|to| group.move_to(to));
                }
            }
        }
        None
    }

    /// The moves, in order.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Move> {
        self.groups.iter().flat_map(|group| group.targets.iter().map(|to| group.move_to(to)))
    }
}
