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

/// What a rook attacks on its rank, by the blockers on the six inner files and by its own file.
static RANK_ATTACKS: [[u8; File::NUM]; 64] = {
    let mut table = [[0; File::NUM]; 64];
    let mut index = 0;
    while index < 64 * File::NUM {
        let inner_blockers = index / File::NUM;
        let file = index % File::NUM;
        let blockers = BitBoard((inner_blockers as u64) << 1);
        let BitBoard(attacks) = cozy_chess::get_rook_moves_const(Square::ALL[file], blockers);
        table[inner_blockers][file] = attacks as u8;
        index += 1;
    }
    table
};

/// What [`rook`] gives, from 512 bytes of table. The magic table has 700 KB, and positions that have
/// little in common miss the cache on most of its lookups.
#[inline(always)]
pub fn compact_rook(from: Square, blockers: BitBoard) -> BitBoard {
    const A_FILE: u64 = 0x0101_0101_0101_0101;
    let BitBoard(blockers) = blockers;
    let BitBoard(origin) = from.bitboard();
    let file = from as usize % 8;
    let rank_start = from as usize - file;

    let inner_blockers = (blockers >> rank_start >> 1) as usize % 64;
    let on_rank = u64::from(RANK_ATTACKS[inner_blockers][file]) << rank_start;

    // Hyperbola quintessence: a subtraction borrows from each square up to the first blocker.
    let file_squares = (A_FILE << file) ^ origin;
    let file_blockers = blockers & file_squares;
    let upwards = file_blockers.wrapping_sub(origin);
    let downwards = file_blockers.swap_bytes().wrapping_sub(origin.swap_bytes()).swap_bytes();
    BitBoard(on_rank | ((upwards ^ downwards) & file_squares))
}

/// Where a man can go on an empty board, by colour, kind and square. A pawn has its captures too.
static EMPTY_BOARD_MOVES: [[[BitBoard; Square::NUM]; Piece::NUM]; Color::NUM] =
    [empty_board_moves(Color::White), empty_board_moves(Color::Black)];

const fn empty_board_moves(color: Color) -> [[BitBoard; Square::NUM]; Piece::NUM] {
    let mut table = [[BitBoard::EMPTY; Square::NUM]; Piece::NUM];
    let mut index = 0;
    while index < Square::NUM {
        let from = Square::ALL[index];
        let pushes = pawn_pushes(from, color, BitBoard::EMPTY);
        table[Piece::Pawn as usize][index] = union(pushes, pawn(from, color));
        table[Piece::Knight as usize][index] = knight(from);
        table[Piece::Bishop as usize][index] = diagonals(from);
        table[Piece::Rook as usize][index] = orthogonals(from);
        table[Piece::Queen as usize][index] = union(diagonals(from), orthogonals(from));
        table[Piece::King as usize][index] = king(from);
        index += 1;
    }
    table
}

/// `|` for constants.
const fn union(BitBoard(one): BitBoard, BitBoard(other): BitBoard) -> BitBoard {
    BitBoard(one | other)
}

/// Whether such a man moves or captures from `from` to `to`, and no blocker stands in between. What
/// stands on `to` is not looked at.
///
/// Unlike [`of`], it has no branch on the kind of man.
#[inline(always)]
pub fn has_path(piece: Piece, color: Color, from: Square, to: Square, blockers: BitBoard) -> bool {
    let targets = EMPTY_BOARD_MOVES[color as usize][piece as usize][from as usize];
    targets.has(to) && between(from, to).is_disjoint(blockers)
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
    sides | above_and_below(kings | sides)
}

/// `squares`, each one rank further from the home of `color`.
#[inline]
pub fn forward(squares: BitBoard, color: Color) -> BitBoard {
    let BitBoard(bits) = squares;
    match color {
        Color::White => BitBoard(bits << 8),
        Color::Black => BitBoard(bits >> 8),
    }
}

#[inline]
pub(crate) fn beside(squares: BitBoard) -> BitBoard {
    let BitBoard(can_go_west) = squares - File::A.bitboard();
    let BitBoard(can_go_east) = squares - File::H.bitboard();
    BitBoard(can_go_west >> 1 | can_go_east << 1)
}

#[inline]
pub(crate) fn above_and_below(BitBoard(bits): BitBoard) -> BitBoard {
    BitBoard(bits << 8 | bits >> 8)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagram::mix;

    #[test]
    fn the_compact_rook_attacks_what_the_magic_one_does() {
        for seed in 0..500 {
            let blockers = BitBoard(mix(seed, 1) & mix(seed, 1 << 40));
            for from in Square::ALL {
                assert_eq!(compact_rook(from, blockers), rook(from, blockers));
            }
        }
    }
}
