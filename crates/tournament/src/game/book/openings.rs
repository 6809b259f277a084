//! The openings of a book, checked one by one.

use std::collections::HashSet;

use kriegbench_notation::pgn::{self, Item, PgnError};
use nohash_hasher::BuildNoHashHasher;
use smallvec::SmallVec;
use twox_hash::XxHash3_64;

use super::warnings::{Oddity, Warnings};
use crate::game::Variant;

const MAX_OPENINGS: usize = 50_000_000;
/// Enough for a FEN, so that one thread need not free what another has allocated.
const SHORT_BYTES: usize = 96;

/// An opening in the form of `Book::text`, with the hash by which its duplicates are known.
pub(super) struct Entry {
    text: SmallVec<[u8; SHORT_BYTES]>,
    hash: u64,
}

impl Entry {
    fn new(start: &str, moves: &str) -> Self {
        // The counters do not make another opening.
        let position = start.as_bytes().rsplitn(3, |&byte| byte == b' ').last().unwrap_or_default();
        let hash = XxHash3_64::oneshot_with_seed(XxHash3_64::oneshot(moves.as_bytes()), position);
        let mut text = SmallVec::from_slice(start.as_bytes());
        text.push(b'\t');
        text.extend_from_slice(moves.as_bytes());
        Self { text, hash }
    }

    pub(super) fn of_position(variants: &[Variant], fen: &str) -> Result<Self, String> {
        Ok(Self::new(&check_start(variants, fen)?, ""))
    }
}

/// The strict FEN, if each variant can start from it.
fn check_start(variants: &[Variant], fen: &str) -> Result<String, String> {
    let mut strict = String::new();
    for variant in variants {
        let checked = variant.game_loop().start_and_outcome(fen);
        let outcome;
        (strict, outcome) =
            checked.map_err(|reason| format!("not a valid FEN of {variant}: {reason}"))?;
        if let Some(outcome) = outcome {
            return Err(format!("the game is already over in this position ({})", outcome.ending));
        }
    }
    Ok(strict)
}

/// The openings so far, in the file's order. Each is playable in all of the variants.
pub(super) struct Openings<'a> {
    pub(super) variants: &'a [Variant],
    /// The most plies of each that are played.
    plies: usize,
    /// As in `Book`.
    pub(super) text: Vec<u8>,
    pub(super) starts: Vec<usize>,
    hashes: HashSet<u64, BuildNoHashHasher<u64>>,
    pub(super) warnings: Warnings,
}

impl<'a> Openings<'a> {
    pub(super) fn new(variants: &'a [Variant], plies: Option<u32>) -> Self {
        Self {
            variants,
            plies: plies.map_or(usize::MAX, |plies| plies as usize),
            text: Vec::new(),
            starts: Vec::new(),
            hashes: HashSet::default(),
            warnings: Warnings::default(),
        }
    }

    /// Adds the opening of one line: a FEN, moves in any notation, or both.
    pub(super) fn add_line(
        &mut self,
        line: usize,
        fen: Option<&str>,
        moves: &str,
    ) -> Result<(), String> {
        let start = fen.map_or(Ok(String::new()), |fen| check_start(self.variants, fen))?;
        if moves.is_empty() {
            return self.push(line, Entry::new(&start, ""));
        }
        // After the empty comment, no word can pass for a title.
        let text = format!("[FEN \"{start}\"]\n{{}} {moves}");
        let reason = |mut error: PgnError| {
            error.game = None;
            error.to_string()
        };
        let games: Result<Vec<_>, _> = pgn::Reader::new(text.as_bytes()).map_err(reason)?.collect();
        let [game] = &games.map_err(reason)?[..] else {
            return Err("this line holds more than one game".to_owned());
        };
        let moves = self.moves_of(line, game).map_err(reason)?;
        self.push(line, Entry::new(&start, &moves))
    }

    pub(super) fn add_game(&mut self, game: &pgn::Game) -> Result<(), PgnError> {
        // This refuses a game whose tag names an unknown variant.
        Variant::of_game(game, Some(Variant::Orthodox))?;
        let line = game.fault("").line;
        let start = match game.tag("FEN") {
            Some(fen) if !fen.trim().is_empty() => {
                check_start(self.variants, fen).map_err(|reason| game.fault(reason))?
            }
            _ => String::new(),
        };
        if start.is_empty() && move_places(game).next().is_none() {
            self.warnings.note(Oddity::NoMoves, line);
        }
        let moves = self.moves_of(line, game)?;
        self.push(line, Entry::new(&start, &moves)).map_err(|reason| game.fault(reason))
    }

    pub(super) fn push(&mut self, line: usize, entry: Entry) -> Result<(), String> {
        if self.starts.len() == MAX_OPENINGS {
            return Err("the book is past the limit of 50,000,000 openings".to_owned());
        }
        if !self.hashes.insert(entry.hash) {
            self.warnings.note(Oddity::Duplicate, line);
        }
        self.starts.push(self.text.len());
        self.text.extend_from_slice(&entry.text);
        self.text.push(b'\n');
        Ok(())
    }

    /// The first moves of `game` in UCI form, as far as they leave it undecided in each variant.
    fn moves_of(&mut self, line: usize, game: &pgn::Game) -> Result<String, PgnError> {
        // In a fixed order, so that the digest does not depend on the config's.
        let mut readings = Vec::new();
        for variant in Variant::ALL {
            if self.variants.contains(variant) {
                readings.push(variant.game_loop().opening_of(game, self.plies)?);
            }
        }
        let shortest = readings.into_iter().min_by_key(|moves| moves.split(' ').count());
        let moves = shortest.unwrap_or_default();
        if moves.split_whitespace().count() < move_places(game).take(self.plies).count() {
            self.warnings.note(Oddity::Finished, line);
        }
        Ok(moves)
    }
}

/// The place of each move of the main line.
pub(super) fn move_places(game: &pgn::Game) -> impl Iterator<Item = usize> {
    game.main_line().filter_map(|item| match item {
        Item::Move(_, place) => Some(place),
        _ => None,
    })
}
