//! Opening books: EPD, FEN or PGN.

use std::borrow::Cow;
use std::fs;
use std::path::PathBuf;

use kriegbench_board::{Position, Rules};
use kriegbench_engine::Dice;
use kriegbench_notation::{epd, pgn, san, text};

use crate::{Conditions, Config, Error, Opening, seed};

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

/// A line of the file, and what is wrong there.
type Fault = (usize, String);

impl Book {
    /// The book of `config`, if it has one.
    pub(crate) fn of(config: &Config) -> Result<Option<Self>, Error> {
        let Some(spec) = config.conditions[0].book.clone() else { return Ok(None) };
        let bytes = fs::read(&spec.path).map_err(|error| {
            Error::refused(&spec.path, format!("cannot read the book: {error}"))
        })?;
        let text =
            text::decode(&bytes).map_err(|error| Error::refused(&spec.path, error.to_string()))?;
        let is_pgn = spec.path.extension().is_some_and(|end| end.eq_ignore_ascii_case("pgn"))
            || text.trim_start().starts_with(['[', '{'])
            || text.trim_start().starts_with("1.");
        let read =
            if is_pgn { read_pgn(&text, spec.plies, config) } else { read_epd(&text, config) };
        let mut openings = read.map_err(|(line, reason)| {
            Error::refused(&PathBuf::from(format!("{}:{line}", spec.path.display())), reason)
        })?;
        if openings.is_empty() {
            return Err(Error::refused(&spec.path, "the book holds no opening"));
        }
        // Of the openings and not of the bytes, so that saving the file another way changes nothing.
        let mut hasher = blake3::Hasher::new();
        openings.iter().for_each(|opening| _ = hasher.update(opening.as_bytes()).update(b"\n"));
        if spec.is_shuffled {
            let mut dice = Dice::new(seed::of_book(config.seed), 0);
            (1..openings.len()).rev().for_each(|last| openings.swap(last, dice.index(last + 1)));
        }
        Ok(Some(Self { spec, openings, digest: hasher.finalize().to_hex()[..32].to_owned() }))
    }

    pub(crate) fn len(&self) -> u64 {
        self.openings.len() as u64
    }

    /// How many openings all of `config` would use.
    pub(crate) fn needed_by(&self, config: &Config) -> u64 {
        self.spec.advance.openings_before(config.pairs, config.games())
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

/// The position, if every variant of `config` can start from it.
fn read_start(fen: &str, config: &Config) -> Result<Position, String> {
    let position: Position = fen.parse().map_err(|error| format!("not a valid FEN: {error}"))?;
    if !position.has_orthodox_castling() {
        for variant in &config.variants {
            variant
                .game_loop()
                .check_start(fen)
                .map_err(|reason| format!("not a position of {variant}: {reason}"))?;
        }
    }
    position.outcome().map_or(Ok(position), |outcome| {
        Err(format!("the game is already over in this position ({})", outcome.ending))
    })
}

fn read_epd(text: &str, config: &Config) -> Result<Vec<Box<str>>, Fault> {
    let lines =
        (1..).zip(text.lines()).filter_map(|(number, line)| Some((number, epd::fen(line)?)));
    lines
        .map(|(number, fen)| {
            Ok(format!("{}\t", read_start(&fen, config).map_err(|reason| (number, reason))?).into())
        })
        .collect()
}

fn read_pgn(text: &str, plies: Option<u32>, config: &Config) -> Result<Vec<Box<str>>, Fault> {
    let read = |(number, game): (u64, Result<pgn::Game<'_>, pgn::PgnError>)| {
        let game = game.map_err(|error| (error.line, error.to_string()))?;
        let fault = |line, reason: String| (line, format!("in game {number}, {reason}"));
        let is_known = |variant: &&str| {
            let variant = variant.to_lowercase().replace([' ', '-'], "");
            [
                "",
                "standard",
                "chess",
                "normal",
                "fromposition",
                "chess960",
                "fischerandom",
                "fischerrandom",
                "kriegspiel",
            ]
            .contains(&variant.as_str())
        };
        if let Some(variant) = game.tag("Variant").filter(|variant| !is_known(variant)) {
            return Err(fault(game.line, format!("the variant {variant:?} is not supported")));
        }
        let start = game
            .tag("FEN")
            .map(|fen| read_start(fen, config))
            .transpose()
            .map_err(|reason| fault(game.line, reason))?;
        let (mut position, mut moves) = (start.unwrap_or_else(Position::start), Vec::new());
        for token in game.moves.iter().take(plies.map_or(usize::MAX, |plies| plies as usize)) {
            let mv = san::read(&position, token.text).map_err(|error| {
                let text: String = token.text.chars().take(20).collect();
                fault(token.line, format!("at move {}, {text:?} {error}", position.move_number()))
            })?;
            position.play(mv);
            // A whole game may serve as an opening, short of the move that ends it.
            if position.outcome().is_some() {
                break;
            }
            moves.push(mv.to_string());
        }
        Ok(format!(
            "{}\t{}",
            start.map(|start| start.to_string()).unwrap_or_default(),
            moves.join(" ")
        )
        .into())
    };
    (1..).zip(pgn::games(text)).map(read).collect()
}
