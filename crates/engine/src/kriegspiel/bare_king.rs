//! Our moves against a bare king.

use kriegbench_board::{Army, BitBoard, Move, Piece, Rank, attacks};

use super::US;

/// The squares on which a bare king makes `mv` illegal. It is not in check, so it blocks no slider.
#[inline(always)]
pub(super) fn refusing_squares(own: &Army, mv: Move) -> BitBoard {
    if let Some(castling) = own.castling(mv) {
        return attacks::of_kings(castling.must_be_safe()) | castling.must_be_empty();
    }
    match own.piece_on(mv.from) {
        Some(Piece::King) => attacks::king(mv.to) | mv.to.bitboard(),
        Some(Piece::Pawn) if mv.from.file() != mv.to.file() => BitBoard::FULL,
        _ => attacks::between(mv.from, mv.to) | mv.to.bitboard(),
    }
}

/// Our moves on an otherwise empty board, without castling and underpromotions.
#[inline(always)]
pub(super) fn pseudo_legal_moves(own: &Army) -> impl Iterator<Item = Move> {
    own.men().iter().flat_map(move |from| {
        let piece = own.piece_on(from).unwrap_or(Piece::King);
        let is_pawn = piece == Piece::Pawn;
        let targets = if is_pawn {
            attacks::pawn_pushes(from, US, own.men())
        } else {
            attacks::of(piece, US, from, own.men()) - own.men()
        };
        let promotes = is_pawn && from.rank() == Rank::Seventh;
        let promotion = if promotes { Some(Piece::Queen) } else { None };
        targets.iter().map(move |to| Move { from, to, promotion })
    })
}
