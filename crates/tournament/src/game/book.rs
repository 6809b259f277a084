//! Opening books: positions in EPD or FEN, or games in any notation.

use std::borrow::Cow;
use std::path::PathBuf;

use kriegbench_engine::Dice;
use kriegbench_notation::epd;
use kriegbench_notation::pgn::{self, Fault};

use super::{Conditions, Opening, Variant, input, seed};
use crate::error::Error;

const CHUNK_BYTES: usize = 1 << 20;
/// The lines above the first position that may be a title or a heading.
const MAX_TITLE_LINES: usize = 5;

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
        ["round", "pair", "game"][self as usize]
    }

    /// The openings that come before that of the game with this pair number and index in the schedule.
    fn openings_before(self, pair: u64, game: u64) -> u64 {
        [pair, game / 2, game][self as usize]
    }
}

/// A book's openings, checked, in the order in which they are played.
#[derive(Debug)]
pub(crate) struct Book {
    spec: BookSpec,
    /// Each is a FEN, or nothing for the usual start, then a tab, then moves in UCI form.
    openings: Vec<Box<str>>,
    pub(crate) digest: String,
}

impl Book {
    /// The book that all of `conditions` share, if they have one. `seed` shuffles it.
    pub(crate) fn load(conditions: &[Conditions], seed: u64) -> Result<Option<Self>, Error> {
        let Some(spec) = conditions.first().and_then(|first| first.book.clone()) else {
            return Ok(None);
        };
        let variants: Vec<Variant> = conditions.iter().map(|each| each.variant).collect();
        let mut openings = read(&spec, &variants)?;
        if openings.is_empty() {
            return Err(Error::refused(&spec.path, "the book holds no opening"));
        }
        // Of the openings and not of the bytes, so that saving the file another way changes nothing.
        let mut hasher = blake3::Hasher::new();
        openings.iter().for_each(|opening| _ = hasher.update(opening.as_bytes()).update(b"\n"));
        if spec.is_shuffled {
            let mut dice = Dice::new(seed::of_book(seed), 0);
            (1..openings.len()).rev().for_each(|last| openings.swap(last, dice.index(last + 1)));
        }
        Ok(Some(Self { spec, openings, digest: hasher.finalize().to_hex()[..32].to_owned() }))
    }

    pub(crate) fn len(&self) -> u64 {
        self.openings.len() as u64
    }

    /// How many openings a schedule of so many pairs and games would use.
    pub(crate) fn openings_needed(&self, pairs: u64, games: u64) -> u64 {
        self.spec.advance.openings_before(pairs, games)
    }

    /// `conditions` with the opening of one game. A book that runs out starts again.
    pub(crate) fn open<'a>(
        book: Option<&Self>,
        conditions: &'a Conditions,
        pair: u64,
        game: u64,
    ) -> Cow<'a, Conditions> {
        let Some(book) = book else { return Cow::Borrowed(conditions) };
        let index = (u64::from(book.spec.start) - 1
            + book.spec.advance.openings_before(pair, game))
            % book.len();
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

/// A file is a list of positions if one of its first lines starts as a FEN does.
fn read(spec: &BookSpec, variants: &[Variant]) -> Result<Vec<Box<str>>, Error> {
    let (path, mut text) = (&spec.path, String::new());
    if !path.is_file() {
        return Err(Error::refused(path, "cannot read the book: there is no such file"));
    }
    let mut decoder = input::open(path)?;
    let mut read_on = |text: &mut String| {
        decoder
            .read_into(text, CHUNK_BYTES)
            .map_err(|error| Error::refused(path, error.to_string()))
    };
    let mut has_more = read_on(&mut text)?;
    let is_named_so = path
        .extension()
        .is_some_and(|end| end.eq_ignore_ascii_case("epd") || end.eq_ignore_ascii_case("fen"));
    if !is_named_so
        && !text
            .lines()
            .filter_map(epd::fen)
            .take(MAX_TITLE_LINES + 1)
            .any(|line| is_position(&line))
    {
        let plies = spec.plies.map_or(usize::MAX, |plies| plies as usize);
        let games = pgn::Reader::after(text, decoder);
        return games
            .map(|game| read_game(&game?, plies, variants))
            .collect::<Result<_, _>>()
            .map_err(input::blame(path));
    }
    let (mut openings, mut number) = (Vec::new(), 0);
    while has_more || !text.is_empty() {
        let whole_lines =
            if has_more { text.rfind('\n').map_or(0, |last| last + 1) } else { text.len() };
        for line in text[..whole_lines].lines() {
            number += 1;
            let is_title = |fen: &String| {
                openings.is_empty()
                    && number <= MAX_TITLE_LINES
                    && !is_position(fen)
                    && fen.contains(char::is_alphabetic)
            };
            if let Some(fen) = epd::fen(line).filter(|fen| !is_title(fen)) {
                let start = read_start(&fen, variants)
                    .map_err(|reason| input::refuse_line(path, number, reason))?;
                openings.push(format!("{start}\t").into());
            }
        }
        text.drain(..whole_lines);
        if text.len() > CHUNK_BYTES {
            return Err(input::refuse_line(
                path,
                number + 1,
                "this line is past the limit of 1 MiB",
            ));
        }
        has_more = has_more && read_on(&mut text)?;
    }
    Ok(openings)
}

fn is_position(line: &str) -> bool {
    line.split(' ').next().is_some_and(|board| board.matches('/').count() > 2)
}

/// The strict FEN, if each of `variants` can start from it.
fn read_start(fen: &str, variants: &[Variant]) -> Result<String, String> {
    let mut strict = String::new();
    for variant in variants {
        let rules = variant.game_loop();
        strict = rules
            .check_start(fen)
            .map_err(|reason| format!("not a valid FEN of {variant}: {reason}"))?;
        if let Some(outcome) = rules.outcome_at(fen) {
            return Err(format!("the game is already over in this position ({})", outcome.ending));
        }
    }
    Ok(strict)
}

/// The opening must be legal in each of `variants`.
fn read_game(game: &pgn::Game, plies: usize, variants: &[Variant]) -> Result<Box<str>, Fault> {
    Variant::of_game(game, Some(Variant::Orthodox))?;
    let fen = game.tag("FEN").filter(|fen| !fen.trim().is_empty());
    let start = fen
        .map(|fen| read_start(fen, variants))
        .transpose()
        .map_err(|reason| game.fault(reason))?;
    let variants = Variant::ALL.iter().filter(|variant| variants.contains(variant));
    let readings = variants
        .map(|variant| variant.game_loop().opening_of(game, plies))
        .collect::<Result<Vec<_>, _>>()?;
    let shortest = readings.into_iter().min_by_key(|moves| moves.split(' ').count());
    Ok(format!("{}\t{}", start.unwrap_or_default(), shortest.unwrap_or_default()).into())
}
