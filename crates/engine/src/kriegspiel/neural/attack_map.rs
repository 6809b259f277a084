//! What one side attacks in a whole position.

use kriegbench_board::{Army, BitBoard, Color, Piece, Square, attacks};

/// The values of [`AttackMap::level`].
pub(super) const LEVELS: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct AttackMap {
    pub(super) once: BitBoard,
    /// A slider behind another on the same line counts.
    pub(super) twice: BitBoard,
    by_pawn: BitBoard,
}

impl AttackMap {
    #[inline(always)]
    pub(super) fn of(army: &Army, color: Color, blockers: BitBoard) -> Self {
        let by_pawn = attacks::of_pawns(army.of(Piece::Pawn), color);
        let mut map = Self { once: by_pawn, twice: BitBoard::EMPTY, by_pawn };
        map.add(attacks::king(army.king()));
        for from in army.of(Piece::Knight) {
            map.add(attacks::knight(from));
        }
        for from in army.diagonal_sliders() {
            map.add(attacks::bishop(from, blockers - army.diagonal_sliders()));
        }
        for from in army.orthogonal_sliders() {
            map.add(attacks::compact_rook(from, blockers - army.orthogonal_sliders()));
        }
        map
    }

    #[inline(always)]
    fn add(&mut self, squares: BitBoard) {
        self.twice |= self.once & squares;
        self.once |= squares;
    }

    /// 0 if `square` is not attacked, 3 if a pawn attacks it, and otherwise 1 or 2 for one attack
    /// or more.
    #[inline(always)]
    pub(super) fn level(&self, square: Square) -> usize {
        let ones = self.by_pawn | (self.once - self.twice);
        let twos = self.by_pawn | self.twice;
        usize::from(ones.has(square)) + 2 * usize::from(twos.has(square))
    }
}
