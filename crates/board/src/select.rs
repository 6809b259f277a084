//! Picking a square of a bitboard by its index.

use crate::{BitBoard, Square};

/// 1 in each byte.
const ONES: u64 = 0x0101_0101_0101_0101;
/// The highest bit of each byte.
const TOPS: u64 = ONES << 7;

/// For each byte, the positions of its set bits.
static SET_BITS: [[u8; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut byte = 0;
    while byte < 256 {
        let mut rest = byte;
        let mut index = 0;
        while rest != 0 {
            table[byte][index] = rest.trailing_zeros() as u8;
            rest &= rest - 1;
            index += 1;
        }
        byte += 1;
    }
    table
};

/// The square at `index` in the order a1, b1 … h8, which must be less than the number of `squares`.
///
/// This is broadword selection (Vigna, 2008), which has no branch to mispredict.
#[inline(always)]
pub fn nth_square(squares: BitBoard, index: u32) -> Square {
    let BitBoard(bits) = squares;
    let index = u64::from(index);

    // Byte r of `running_totals` counts the squares on rank r and below.
    let pairs = bits - (bits >> 1 & (ONES * 0x55));
    let nibbles = (pairs & (ONES * 0x33)) + (pairs >> 2 & (ONES * 0x33));
    let running_totals = ((nibbles + (nibbles >> 4)) & (ONES * 0x0f)).wrapping_mul(ONES);

    // The square is on the first rank whose total is above `index`.
    let ranks_reached = !(((index * ONES) | TOPS) - running_totals) & TOPS;
    let rank_start = ranks_reached.trailing_zeros() as usize & 56;
    let index_in_rank = index - ((running_totals << 8) >> rank_start & 0xff);
    let file = SET_BITS[(bits >> rank_start & 0xff) as usize][index_in_rank as usize % 8];
    Square::index(rank_start + usize::from(file % 8))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagram::mix;

    #[test]
    fn the_nth_square_is_the_one_that_counting_finds() {
        let samples = (0..200).map(|seed| BitBoard(mix(seed, 1) & mix(seed, 1 << 40)));
        for squares in samples.chain([BitBoard::FULL]) {
            for (index, square) in squares.iter().enumerate() {
                assert_eq!(nth_square(squares, index as u32), square);
            }
        }
    }
}
