//! Seeds and ids. Stored runs and replay lines rest on these, so they never change.

use kriegbench_board::Color;

use crate::Variant;

/// The first eight bytes, little-endian, of BLAKE3 over the parts, each followed by a zero byte.
pub fn hash(parts: &[&[u8]]) -> u64 {
    let mut hasher = blake3::Hasher::new();
    for part in parts {
        hasher.update(part).update(&[0]);
    }
    let mut first_bytes = [0; 8];
    first_bytes.copy_from_slice(&hasher.finalize().as_bytes()[..8]);
    u64::from_le_bytes(first_bytes)
}

/// The seed of every game in round `pair` of a variant.
pub fn of_pair(tournament_seed: u64, variant: Variant, pair: u64) -> u64 {
    hash(&[b"pair", &tournament_seed.to_le_bytes(), variant.name().as_bytes(), &pair.to_le_bytes()])
}

/// The seed that shuffles the opening book.
pub(crate) fn of_book(tournament_seed: u64) -> u64 {
    hash(&[b"book", &tournament_seed.to_le_bytes()])
}

/// The seed of a random start position and of the random moves after it.
pub(crate) fn of_opening(pair_seed: u64) -> u64 {
    hash(&[b"opening", &pair_seed.to_le_bytes()])
}

/// One-way, so that a player cannot work out its opponent's seed from its own.
pub fn of_player(pair_seed: u64, side: Color) -> u64 {
    let label: &[u8] = if side == Color::White { b"white" } else { b"black" };
    hash(&[label, &pair_seed.to_le_bytes()])
}

/// The names are hashed because they are users' text, and ids go into shells and file names.
pub fn game_id(variant: Variant, pair: u64, [white, black]: [&str; 2]) -> String {
    let names_hash = hash(&[b"game", white.as_bytes(), black.as_bytes()]) >> 16;
    format!("{variant}-{pair}-{names_hash:012x}")
}
