//! The openings of a book, checked one by one.

use std::collections::HashSet;

use kriegbench_notation::epd;
use kriegbench_notation::pgn::{self, Item, PgnError};
use nohash_hasher::BuildNoHashHasher;
use smallvec::SmallVec;
use twox_hash::XxHash3_64;

use super::warnings::{Oddity, Warnings};
use crate::Variant;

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

/// `fen` without the castling rights that one of `variants` lacks the men for. If both sides have
/// their men only as Chess960 has them, the position is of that variant, and is left to be refused.
fn without_void_rights(variants: &[Variant], fen: &str) -> Option<String> {
    let is_valid = |variants: &[Variant], fen: &str| {
        variants.iter().all(|variant| variant.game_loop().check_start(fen).is_ok())
    };
    let mended = epd::without_void_rights(fen, |fen| is_valid(variants, fen))?;
    let [given, kept] = [fen, &mended].map(|fen| fen.split_whitespace().nth(2).unwrap_or_default());
    let dropped = || given.chars().filter(|&right| !kept.contains(right));
    let is_of_both = dropped().any(char::is_uppercase) && dropped().any(char::is_lowercase);
    if is_of_both && is_valid(&[Variant::Chess960], fen) { None } else { Some(mended) }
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

    /// The opening of one line: a FEN, moves in any notation, or both.
    pub(super) fn read_line(
        &mut self,
        line: usize,
        fen: Option<&str>,
        moves: &str,
    ) -> Result<Entry, String> {
        let mended = fen.and_then(|fen| without_void_rights(self.variants, fen));
        let fen = mended.as_deref().or(fen);
        let start = fen.map_or(Ok(String::new()), |fen| check_start(self.variants, fen))?;
        if mended.is_some() {
            self.warnings.note(Oddity::DroppedRight, line);
        }
        if moves.is_empty() {
            return Ok(Entry::new(&start, ""));
        }
        // After the empty comment, no word can pass for a title.
        let text = format!("[FEN \"{start}\"]\n{{}} {moves}");
        let reason = |mut error: PgnError| {
            error.game = None;
            error.to_string()
        };
        let games: Result<Vec<_>, _> = pgn::Reader::of_text(text).collect();
        let [game] = &games.map_err(reason)?[..] else {
            return Err("this line holds more than one game".to_owned());
        };
        Ok(Entry::new(&start, &self.moves_of(line, game).map_err(reason)?))
    }

    pub(super) fn read_game(&mut self, game: &pgn::Game) -> Result<Entry, PgnError> {
        // This refuses a game whose tag names an unknown variant.
        Variant::of_game(game, Some(Variant::Orthodox))?;
        let line = game.fault("").line;
        let start = game.fen().map(|fen| check_start(self.variants, &fen)).transpose();
        let start = start.map_err(|reason| game.fault(reason))?.unwrap_or_default();
        let moves = self.moves_of(line, game)?;
        if start.is_empty() && move_places(game).next().is_none() {
            self.warnings.note(Oddity::NoMoves, line);
        }
        if game.dropped_right().is_some() {
            self.warnings.note(Oddity::DroppedRight, line);
        }
        Ok(Entry::new(&start, &moves))
    }

    /// Adds an opening. A bad one, which is given as its reason, costs only itself.
    ///
    /// # Errors
    /// If the book is full.
    pub(super) fn push(&mut self, line: usize, entry: Result<Entry, String>) -> Result<(), String> {
        let entry = match entry {
            Ok(entry) => entry,
            Err(reason) => {
                self.warnings.note_bad(line, reason);
                return Ok(());
            }
        };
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
        if game.wrong_numbers(self.plies).is_some() {
            self.warnings.note(Oddity::WrongNumbers, line);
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
