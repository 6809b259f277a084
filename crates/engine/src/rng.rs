//! Seeded random numbers that are the same on every platform and in every release.

use kriegbench_board::{BitBoard, Square};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng as _, SeedableRng};

/// 2³².
const U32_VALUES: f64 = (1u64 << u32::BITS) as f64;

/// ChaCha8's raw words, through arithmetic of the project's own: `rand` does not promise that its
/// ranges and shuffles stay the same between versions.
#[derive(Clone, Debug)]
pub struct Rng {
    stream: ChaCha8Rng,
}

impl Rng {
    /// The key is `seed` and then `salt`, little-endian, and then zeros.
    pub fn new(seed: u64, salt: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        key[8..16].copy_from_slice(&salt.to_le_bytes());
        Self { stream: ChaCha8Rng::from_seed(key) }
    }

    /// An index into a list of `len` items, of which there are under 2³². It is 0 if there is none.
    #[inline(always)]
    pub fn index(&mut self, len: usize) -> usize {
        self.below(len as u32) as usize
    }

    #[inline(always)]
    pub(crate) fn next_u32(&mut self) -> u32 {
        self.stream.next_u32()
    }

    /// A number below `bound`, or 0 if there is none. The bias is under `bound` in 2³².
    #[inline(always)]
    pub(crate) fn below(&mut self, bound: u32) -> u32 {
        ((u64::from(self.next_u32()) * u64::from(bound)) >> 32) as u32
    }

    /// True with the given probability. A probability of 0 draws nothing from the stream.
    #[inline(always)]
    pub(crate) fn chance(&mut self, probability: f64) -> bool {
        probability > 0.0 && f64::from(self.next_u32()) < probability * U32_VALUES
    }

    /// One of `squares`, uniformly. It draws from the stream even if there is none.
    #[inline(always)]
    pub(crate) fn square(&mut self, squares: BitBoard) -> Option<Square> {
        let index = self.below(squares.len());
        if squares.is_empty() { None } else { Some(nth_square(squares, index)) }
    }
}

/// The square at `index` in the order a1, b1 … h8, by broadword selection (Vigna, 2008), which has
/// no branch to mispredict.
#[inline(always)]
fn nth_square(BitBoard(bits): BitBoard, index: u32) -> Square {
    const ONES: u64 = 0x0101_0101_0101_0101;
    const TOPS: u64 = ONES << 7;
    // For each byte, the positions of its set bits.
    static IN_BYTE: [[u8; 8]; 256] = {
        let mut table = [[0; 8]; 256];
        let mut cell = 0;
        while cell < 256 * 8 {
            let byte = cell / 8;
            let bit = cell % 8;
            if byte >> bit & 1 == 1 {
                table[byte][(byte & ((1 << bit) - 1)).count_ones() as usize] = bit as u8;
            }
            cell += 1;
        }
        table
    };
    // A parallel bit count. Byte r of `running_totals` counts the squares up to the end of rank r.
    let pairs = bits - (bits >> 1 & (ONES * 0x55));
    let nibbles = (pairs & (ONES * 0x33)) + (pairs >> 2 & (ONES * 0x33));
    let running_totals = ((nibbles + (nibbles >> 4)) & (ONES * 0x0f)).wrapping_mul(ONES);
    // The top bit of a byte survives where that total is at most `index`.
    let ranks_passed = (((u64::from(index) * ONES) | TOPS) - running_totals) & TOPS;
    let shift = ((ranks_passed >> 7).wrapping_mul(ONES) >> 56) * 8 % 64;
    let in_rank = u64::from(index) - ((running_totals << 8) >> shift & 0xff);
    let file = IN_BYTE[(bits >> shift & 0xff) as usize][in_rank as usize % 8];
    Square::index_const((shift as usize + usize::from(file)) % 64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_words_are_those_of_chacha8() {
        // The published key stream for a key of zeros starts 3e 00 ef 2f 89 5f 40 d6.
        let mut rng = Rng::new(0, 0);
        assert_eq!(rng.next_u32(), 0x2fef_003e);
        assert_eq!(rng.below(256), 0xd6);
    }

    #[test]
    fn the_nth_square_is_the_one_that_counting_finds() {
        let mut rng = Rng::new(1, 0);
        let mut word = || u64::from(rng.next_u32()) << 32 | u64::from(rng.next_u32());
        for squares in (0..200).map(|_| BitBoard(word() & word())).chain([BitBoard::FULL]) {
            for (index, square) in squares.iter().enumerate() {
                assert_eq!(nth_square(squares, index as u32), square);
            }
        }
    }
}
