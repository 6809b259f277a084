//! Seeded random numbers that are the same on every platform and in every release.

use kriegbench_board::{BitBoard, Square, nth_square};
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
}
