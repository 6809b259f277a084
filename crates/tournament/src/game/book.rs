//! Opening books: positions in EPD or FEN, or games in any notation.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use kriegbench_engine::Rng;
use kriegbench_notation::epd;
use kriegbench_notation::pgn::{self, PgnError};
use kriegbench_notation::text::Decoder;

use super::{Conditions, Opening, Variant, input, seed};
use crate::error::Error;

/// How much of a file is read at a time. It is also the limit on a line of positions.
const CHUNK_BYTES: usize = 1 << 20;
/// The lines above the first position that may be a title or a heading.
const MAX_TITLE_LINES: usize = 5;
const DIGEST_DIGITS: usize = 32;

/// A book as the config gives it. Reading a stored run never needs the file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct BookSpec {
    pub(crate) path: PathBuf,
    pub(crate) is_shuffled: bool,
    /// The most plies of a PGN game that are played.
    pub(crate) plies: Option<u32>,
    /// The first opening that is used, from 1.
    pub(crate) start: u32,
    pub(crate) advance: Advance,
}

/// When the next opening is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Advance {
    /// All pairings meet the same openings.
    Round,
    Pair,
    Game,
}

impl Advance {
    pub(crate) const ALL: [Self; 3] = [Self::Round, Self::Pair, Self::Game];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Round => "round",
            Self::Pair => "pair",
            Self::Game => "game",
        }
    }

    /// How many openings are used before a game, given its pair number and its index in the schedule.
    pub(crate) fn openings_before(self, pair: u64, game: u64) -> u64 {
        match self {
            Self::Round => pair,
            Self::Pair => game / 2,
            Self::Game => game,
        }
    }
}

/// A book's openings, checked, in the order in which they are played.
#[derive(Debug)]
pub(crate) struct Book {
    spec: BookSpec,
    /// Each is a FEN, or nothing for the usual start, then a tab, then moves in UCI form.
    openings: Vec<Box<str>>,
    pub(crate) digest: String,
    /// What is worth knowing of how the file was read, in words.
    pub(crate) warnings: Vec<String>,
}

impl Book {
    /// The book that all of `conditions` share, if they have one. `seed` shuffles it.
    pub(crate) fn load(conditions: &[Conditions], seed: u64) -> Result<Option<Self>, Error> {
        let Some(spec) = conditions.first().and_then(|first| first.book.clone()) else {
            return Ok(None);
        };
        let variants: Vec<Variant> = conditions.iter().map(|each| each.variant).collect();
        let mut openings = read_openings(&spec, &variants)?;
        if openings.is_empty() {
            return Err(Error::refused(&spec.path, "the book holds no opening"));
        }
        // The digest is of the openings, so that saving the file another way does not change it.
        let mut hasher = blake3::Hasher::new();
        for opening in &openings {
            hasher.update(opening.as_bytes()).update(b"\n");
        }
        let digest = hasher.finalize().to_hex()[..DIGEST_DIGITS].to_owned();
        if spec.is_shuffled {
            let mut rng = Rng::new(seed::of_book(seed), 0);
            for last in (1..openings.len()).rev() {
                openings.swap(last, rng.index(last + 1));
            }
        }
        Ok(Some(Self { spec, openings, digest, warnings: Vec::new() }))
    }

    pub(crate) fn len(&self) -> u64 {
        self.openings.len() as u64
    }

    /// `conditions` with the opening of one game. A book that runs out starts again.
    pub(crate) fn conditions_for_game<'a>(
        book: Option<&Self>,
        conditions: &'a Conditions,
        pair: u64,
        game: u64,
    ) -> Cow<'a, Conditions> {
        let Some(book) = book else { return Cow::Borrowed(conditions) };
        let first = u64::from(book.spec.start) - 1;
        let index = (first + book.spec.advance.openings_before(pair, game)) % book.len();
        let (fen, moves) = book.openings[index as usize].split_once('\t').unwrap_or_default();
        let start_fen = if fen.is_empty() {
            conditions.variant.game_loop().fixed_start()
        } else {
            Some(fen.to_owned())
        };
        let opening = Opening { moves: moves.to_owned(), ..conditions.opening };
        Cow::Owned(Conditions { start_fen, opening, book: None, ..conditions.clone() })
    }
}

/// The openings of the file, in its order. Each must be playable in all of `variants`.
fn read_openings(spec: &BookSpec, variants: &[Variant]) -> Result<Vec<Box<str>>, Error> {
    let path = &spec.path;
    if !path.is_file() {
        return Err(Error::refused(path, "cannot read the book: there is no such file"));
    }
    let input::Input { decoder, name } = input::open(path, None)?;
    let mut file = BookFile { path, name, decoder, text: String::new(), has_more: true };
    file.read_chunk()?;
    if file.lists_positions() {
        return read_positions(file, variants);
    }
    let plies = spec.plies.map_or(usize::MAX, |plies| plies as usize);
    let games = pgn::Reader::after(file.text, file.decoder);
    let openings: Result<_, _> = games.map(|game| read_game(&game?, plies, variants)).collect();
    openings.map_err(input::blame(path))
}

/// A book that is being read, a chunk at a time.
struct BookFile<'a> {
    path: &'a Path,
    name: PathBuf,
    decoder: Decoder<'static>,
    /// What has been read and not yet used.
    text: String,
    has_more: bool,
}

impl BookFile<'_> {
    fn read_chunk(&mut self) -> Result<(), Error> {
        if self.has_more {
            let read = self.decoder.read_into(&mut self.text, CHUNK_BYTES);
            self.has_more = read.map_err(|error| Error::refused(self.path, error.to_string()))?;
        }
        Ok(())
    }

    /// Whether the file's extension says so, or one of its first lines starts as a FEN does.
    fn lists_positions(&self) -> bool {
        let extension = self.name.extension().unwrap_or_default();
        let mut first_lines = self.text.lines().filter_map(epd::fen).take(MAX_TITLE_LINES + 1);
        extension.eq_ignore_ascii_case("epd")
            || extension.eq_ignore_ascii_case("fen")
            || first_lines.any(|line| looks_like_fen(&line))
    }

    /// The text up to the end of its last complete line.
    fn complete_lines(&self) -> &str {
        if !self.has_more {
            return &self.text;
        }
        self.text.rfind('\n').map_or("", |last| &self.text[..=last])
    }
}

fn read_positions(mut file: BookFile<'_>, variants: &[Variant]) -> Result<Vec<Box<str>>, Error> {
    let mut openings = Vec::new();
    let mut line_number = 0;
    while file.has_more || !file.text.is_empty() {
        let lines = file.complete_lines();
        for line in lines.lines() {
            line_number += 1;
            let Some(fen) = epd::fen(line) else { continue };
            let is_title = openings.is_empty()
                && line_number <= MAX_TITLE_LINES
                && !looks_like_fen(&fen)
                && fen.contains(char::is_alphabetic);
            if is_title {
                continue;
            }
            let start = check_start(&fen, variants)
                .map_err(|reason| input::refuse_line(file.path, line_number, reason))?;
            openings.push(format!("{start}\t").into());
        }
        file.text.drain(..lines.len());
        if file.text.len() > CHUNK_BYTES {
            let reason = "this line is past the limit of 1 MiB";
            return Err(input::refuse_line(file.path, line_number + 1, reason));
        }
        file.read_chunk()?;
    }
    Ok(openings)
}

fn looks_like_fen(line: &str) -> bool {
    line.split(' ').next().is_some_and(|board| board.matches('/').count() > 2)
}

/// The strict FEN, if each of `variants` can start from it.
fn check_start(fen: &str, variants: &[Variant]) -> Result<String, String> {
    let mut strict = String::new();
    for variant in variants {
        let game_loop = variant.game_loop();
        strict = game_loop
            .check_start(fen)
            .map_err(|reason| format!("not a valid FEN of {variant}: {reason}"))?;
        if let Some(outcome) = game_loop.outcome_at(fen) {
            return Err(format!("the game is already over in this position ({})", outcome.ending));
        }
    }
    Ok(strict)
}

/// The first `plies` moves of `game`, as far as they leave it undecided in all of `variants`.
fn read_game(game: &pgn::Game, plies: usize, variants: &[Variant]) -> Result<Box<str>, PgnError> {
    // This refuses a game whose tag names an unknown variant.
    Variant::of_game(game, Some(Variant::Orthodox))?;
    let start = match game.tag("FEN") {
        Some(fen) if !fen.trim().is_empty() => {
            check_start(fen, variants).map_err(|reason| game.fault(reason))?
        }
        _ => String::new(),
    };
    // In a fixed order, so that the digest does not depend on the config's.
    let mut readings = Vec::new();
    for variant in Variant::ALL {
        if variants.contains(variant) {
            readings.push(variant.game_loop().opening_of(game, plies)?);
        }
    }
    let shortest = readings.into_iter().min_by_key(|moves| moves.split(' ').count());
    Ok(format!("{start}\t{}", shortest.unwrap_or_default()).into())
}
