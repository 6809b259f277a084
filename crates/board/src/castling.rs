//! The geometry of castling, from any start squares.

use crate::{BitBoard, File, Move, Square, attacks};

/// A king and the rook with which it castles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Castling {
    pub king: Square,
    pub rook: Square,
}

impl Castling {
    /// Whether this is `O-O` and not `O-O-O`.
    #[inline]
    pub fn is_short(self) -> bool {
        self.rook > self.king
    }

    #[inline]
    pub fn king_target(self) -> Square {
        Square::new(if self.is_short() { File::G } else { File::C }, self.king.rank())
    }

    #[inline]
    pub fn rook_target(self) -> Square {
        Square::new(if self.is_short() { File::F } else { File::D }, self.king.rank())
    }

    /// The squares on which no third man may stand.
    #[inline]
    pub fn must_be_empty(self) -> BitBoard {
        let crossed = span(self.king, self.king_target()) | span(self.rook, self.rook_target());
        crossed - self.king.bitboard() - self.rook.bitboard()
    }

    /// The squares that the enemy may not attack: the king's whole way, both ends included.
    #[inline]
    pub fn must_be_safe(self) -> BitBoard {
        span(self.king, self.king_target())
    }

    pub(crate) fn is_orthodox(self) -> bool {
        self.king.file() == File::E && matches!(self.rook.file(), File::A | File::H)
    }

    /// The move in UCI form: `e1g1` from the orthodox squares, otherwise king takes rook.
    #[inline]
    pub fn to_move(self) -> Move {
        let to = if self.is_orthodox() { self.king_target() } else { self.rook };
        Move { from: self.king, to, promotion: None }
    }
}

#[inline]
fn span(from: Square, to: Square) -> BitBoard {
    attacks::between(from, to) | from.bitboard() | to.bitboard()
}
