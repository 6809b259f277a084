//! How open our queen is to a slider that waits for her.

use kriegbench_board::{Army, BitBoard, Piece, Rank, attacks};

use crate::kriegspiel::US;

pub(super) const FEATURES: usize = 5;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct QueenExposure {
    /// The squares on her diagonals and on her file where such a man could stand.
    diagonal_lairs: u32,
    file_lairs: u32,
    /// Whether she is where a line that was prepared for the usual start expects her.
    pub(super) is_home: bool,
}

impl QueenExposure {
    /// `home` has the squares that have not changed since the usual start.
    #[inline(always)]
    pub(super) fn of(own: &Army, home: BitBoard) -> Self {
        let Some(queen) = own.of(Piece::Queen).next_square() else { return Self::default() };
        // No man waits on our first rank, or within a pawn's reach.
        let guarded = attacks::of_pawns(own.of(Piece::Pawn), US);
        let lairs = !(own.men() | guarded | Rank::First.bitboard());
        let file = attacks::compact_rook(queen, own.men()) & queen.file().bitboard();
        Self {
            diagonal_lairs: (attacks::bishop(queen, own.men()) & lairs).len(),
            file_lairs: (file & lairs).len(),
            is_home: home.has(queen),
        }
    }

    #[inline(always)]
    pub(super) fn is_open(self) -> bool {
        self.diagonal_lairs + self.file_lairs > 0
    }

    #[inline(always)]
    pub(super) fn features(self) -> [f32; FEATURES] {
        let flag = |holds: bool| f32::from(u8::from(holds));
        [
            self.diagonal_lairs as f32 / 3.0,
            self.file_lairs as f32 / 3.0,
            flag(self.is_open()),
            flag(self.is_home),
            flag(self.is_home && self.is_open()),
        ]
    }
}
