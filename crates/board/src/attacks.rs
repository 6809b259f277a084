//! The squares that men attack.

pub use cozy_chess::{
    get_between_rays as between, get_bishop_moves as bishop, get_bishop_rays as diagonals,
    get_king_moves as king, get_knight_moves as knight, get_line_rays as line,
    get_pawn_attacks as pawn, get_pawn_quiets as pawn_pushes, get_rook_moves as rook,
    get_rook_rays as orthogonals,
};

use crate::{BitBoard, Color, File, Piece, Square};

/// The squares that a man attacks from `from`, up to and including the first blocker of each ray.
#[inline(always)]
pub fn of(piece: Piece, color: Color, from: Square, blockers: BitBoard) -> BitBoard {
    match piece {
        Piece::Pawn => pawn(from, color),
        Piece::Knight => knight(from),
        Piece::Bishop => bishop(from, blockers),
        Piece::Rook => rook(from, blockers),
        Piece::Queen => bishop(from, blockers) | rook(from, blockers),
        Piece::King => king(from),
    }
}

/// The squares that any of `pawns` attacks.
#[inline]
pub fn of_pawns(pawns: BitBoard, color: Color) -> BitBoard {
    forward(beside(pawns), color)
}

/// The squares that a king on any of `kings` attacks.
#[inline]
pub fn of_kings(kings: BitBoard) -> BitBoard {
    let sides = beside(kings);
    let row = kings | sides;
    sides | BitBoard(row.0 << 8 | row.0 >> 8)
}

/// `squares`, each one rank further from the home of `color`.
#[inline]
pub fn forward(squares: BitBoard, color: Color) -> BitBoard {
    match color {
        Color::White => BitBoard(squares.0 << 8),
        Color::Black => BitBoard(squares.0 >> 8),
    }
}

#[inline]
fn beside(squares: BitBoard) -> BitBoard {
    let west = (squares - File::A.bitboard()).0 >> 1;
    let east = (squares - File::H.bitboard()).0 << 1;
    BitBoard(west | east)
}
