//! The checksum that ends a Syzygy table: CityHash 1.0.3's CRC hash of each 16 MiB, and then its
//! 128-bit hash of those. No crate has that version without a C++ compiler.

use std::array;
use std::num::Wrapping;

type Word = Wrapping<u64>;

const CHUNK_BYTES: usize = 1 << 24;
/// Past four chunks, the last step would be another algorithm.
pub(super) const MAX_BYTES: usize = 4 * CHUNK_BYTES;
const K: [Word; 4] = [
    Wrapping(0xc3a5_c85c_97cb_3127),
    Wrapping(0xb492_b66f_be98_f273),
    Wrapping(0x9ae1_6a3b_2f90_404f),
    Wrapping(0xc949_d7c7_509e_6557),
];
const LANES: usize = 5;
const ROW_BYTES: usize = 8 * LANES;
const BLOCK_ROWS: usize = 6;
const BLOCK_BYTES: usize = BLOCK_ROWS * ROW_BYTES;

/// The checksum of `body`, which has from 1 to `MAX_BYTES` bytes.
pub(super) fn of(body: &[u8]) -> u128 {
    let digests: Vec<Word> = body.chunks(CHUNK_BYTES).flat_map(hash_chunk).collect();
    let [low, high] = hash_digests(&digests);
    u128::from(high.0) << 64 | u128::from(low.0)
}

fn word_at(bytes: &[u8], at: usize) -> Word {
    Wrapping(u64::from_le_bytes(array::from_fn(|index| bytes[at + index])))
}

fn fold(word: Word) -> Word {
    word ^ (word >> 47)
}

fn join(first: Word, second: Word) -> Word {
    const FACTOR: Word = Wrapping(0x9ddf_ea08_eb38_2d69);
    fold((second ^ fold((first ^ second) * FACTOR)) * FACTOR) * FACTOR
}

fn rotate(word: Word, bits: u32) -> Word {
    Wrapping(word.0.rotate_right(bits))
}

fn hash_chunk(chunk: &[u8]) -> [Word; 4] {
    if chunk.len() >= BLOCK_BYTES {
        return hash_blocks(chunk, 0);
    }
    let mut block = chunk.to_vec();
    block.resize(BLOCK_BYTES, 0);
    hash_blocks(&block, !(chunk.len() as u32))
}

/// Six words pass their bits round while five of them take in the rows, and each of the five keeps
/// a CRC-32C of the values that it has had.
fn hash_blocks(bytes: &[u8], seed: u32) -> [Word; 4] {
    let length = Wrapping(bytes.len() as u64);
    let at = |offset| word_at(bytes, offset);
    let heads = [join(at(96) + K[0], length), at(120) * K[0] + length];
    let last = at(184) + Wrapping(seed.into());
    let mut ring = [at(56) + K[0], at(96) + K[0], heads[0], heads[1], last, heads[0] + heads[1]];
    let mut lanes: [Vec<u8>; LANES] = Default::default();
    let rows_in_blocks = bytes.len() / BLOCK_BYTES * BLOCK_ROWS;
    for row in 0..bytes.len().div_ceil(ROW_BYTES) {
        let start = (row * ROW_BYTES).min(bytes.len() - ROW_BYTES);
        let is_light = row < rows_in_blocks && row % 2 == 0;
        let factor = if is_light { Wrapping(1) } else { K[0] };
        ring.rotate_left(1);
        for (lane, bits) in [41, 27, 41, 33, 25].into_iter().enumerate() {
            let turned = rotate(ring[lane], bits ^ u32::from(is_light));
            ring[lane] = turned * factor + at(start + 8 * lane);
            lanes[lane].extend(ring[lane].0.to_le_bytes());
        }
    }
    let crcs = array::from_fn(|lane| {
        let start = if lane == 0 { seed } else { 0 };
        Wrapping(u64::from(!crc32c::crc32c_append(!start, &lanes[lane])))
    });
    finish(heads, ring, crcs)
}

fn finish(heads: [Word; 2], ring: [Word; 6], crcs: [Word; LANES]) -> [Word; 4] {
    let early = crcs[2] + (crcs[1] << 32);
    let late = crcs[4] + (crcs[3] << 32);
    let mixed = [
        join(ring[0], late),
        ring[1] + early,
        join(ring[2], crcs[0]) + crcs[3],
        join(ring[3], ring[4] + heads[0]),
    ];
    let outer = join(mixed[0], mixed[3]) + late + ring[4];
    let inner = join(mixed[1], mixed[2]) + mixed[0];
    let rest = join(late + ring[4], crcs[3] + join(early, ring[5])) + mixed[2];
    let stir = |word: Word| fold(word * K[0]) * K[0];
    let second = stir(mixed[0] + rest) + mixed[1];
    let third = stir(second) + mixed[2];
    let mut sum = Wrapping(0);
    [outer + inner + rest + early, heads[1] + second, third, stir(third + outer)].map(|term| {
        sum += term;
        sum
    })
}

/// The first two words are the seed of the others.
fn hash_digests(digests: &[Word]) -> [Word; 2] {
    let (seed, words) = ([digests[0] ^ K[3], digests[1]], &digests[2..]);
    let (body, tail) = words.split_at(words.len() - 2);
    let mut state = if body.is_empty() {
        let first = fold(seed[0] * K[1]) * K[1];
        let third = seed[1] * K[1] + (join(tail[0], rotate(tail[1] + Wrapping(16), 16)) ^ tail[1]);
        [first, seed[1], third, fold(first + tail[0])]
    } else {
        let third = join(tail[1] + K[1], seed[0]);
        let fourth = join(seed[1] + Wrapping(8 * words.len() as u64), third + tail[0]);
        [seed[0] + fourth, seed[1], third, fourth]
    };
    for (index, &word) in body.iter().enumerate() {
        let lane = index % 2 * 2;
        state[lane] = (state[lane] ^ (fold(word * K[1]) * K[1])) * K[1];
        let mixed = state[lane];
        state[lane + 1] ^= mixed;
    }
    let (low, high) = (join(state[0], state[2]), join(state[3], state[1]));
    [low ^ high, join(high, low)]
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The answers are those of the tables' generator.
    #[test]
    fn known_answers() {
        for (length, expected) in [
            (64, 0x0c71f1e242836420977902bb6ebd6c26),
            (1024, 0x44f1fca4f82ac1972fd20bb72f081298),
            (2 * CHUNK_BYTES + 128, 0x6b34a5ff5c1b5bb3203e0a58d9c88fdf),
        ] {
            let body: Vec<u8> = (0..length).map(|index| (index % 251) as u8).collect();
            assert_eq!(of(&body), expected, "{length}");
        }
    }
}
