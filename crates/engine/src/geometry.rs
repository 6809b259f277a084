//! Distances on the board.

use kriegbench_board::{BitBoard, Square, attacks};

/// The Chebyshev distance: the number of king moves.
#[inline(always)]
pub(crate) fn distance(a: Square, b: Square) -> i32 {
    (a.file() as i32 - b.file() as i32).abs().max((a.rank() as i32 - b.rank() as i32).abs())
}

/// The files and ranks between `square` and the four squares of the centre.
pub(crate) fn distance_from_centre(square: Square) -> u8 {
    let from_middle = |line: u8| line.abs_diff(3).min(line.abs_diff(4));
    from_middle(square.file() as u8) + from_middle(square.rank() as u8)
}

/// All that a king can reach from `squares` by steps over `open` ones.
#[inline(always)]
pub(crate) fn flood_fill(mut squares: BitBoard, open: BitBoard) -> BitBoard {
    loop {
        let grown = squares | (attacks::of_kings(squares) & open);
        if grown == squares {
            return squares;
        }
        squares = grown;
    }
}
