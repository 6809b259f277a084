//! Single moves. Each notation turns a text into a [`Pattern`], which is matched against the legal
//! moves.

pub(crate) mod algebraic;
pub(crate) mod descriptive;
pub(crate) mod iccf;
pub(crate) mod line;
mod pattern;
mod spelling;

use std::fmt::Write;

use kriegbench_board::{Color, Rules, Square};

pub(crate) use self::pattern::Pattern;
use self::spelling::Spelling;
pub(crate) use self::spelling::{is_dash, is_suffix};

/// The legal moves that an error lists.
const MAX_LISTED: usize = 12;

/// A way to write moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notation {
    /// Short algebraic: `Nf3`.
    #[default]
    San,
    /// Long algebraic: `Ng1-f3`.
    Long,
    /// The form of the Universal Chess Interface: `g1f3`.
    Uci,
    /// English descriptive: `N-KB3`.
    Descriptive,
    /// ICCF numeric: `7163`.
    Iccf,
}

/// Why a text names no one move. `Display` gives the words that follow the text in a sentence.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MoveError {
    /// It does not have the form of a move, in the notation that was asked for or in any.
    #[error("is not a move in {}", notation_phrase(*.0))]
    Unreadable(Option<Notation>),
    /// The mover has no piece with these letters.
    #[error("is not legal: {0:?} has no {1}")]
    NoSuchPiece(Color, String),
    /// It is a merge, in a variant that has none.
    #[error("is a merge, which only Chessplus has")]
    Merge,
    /// No legal move fits it. These are the nearest.
    #[error("is not a legal move{}", nearest_phrase(.0))]
    Illegal(Vec<String>),
    /// These moves all fit it.
    #[error("could be {}", .0.join(" or "))]
    Ambiguous(Vec<String>),
}

fn notation_phrase(notation: Option<Notation>) -> String {
    match notation {
        Some(notation) => format!("the notation `{}`", notation.name()),
        None => "any known notation".to_owned(),
    }
}

fn nearest_phrase(moves: &[String]) -> String {
    if moves.is_empty() { String::new() } else { format!("; the nearest are {}", moves.join(", ")) }
}

impl Notation {
    /// Every notation.
    pub const ALL: &[Self] = &[Self::San, Self::Long, Self::Uci, Self::Descriptive, Self::Iccf];

    /// The name on the command line.
    pub fn name(self) -> &'static str {
        ["san", "long", "uci", "descriptive", "iccf"][self as usize]
    }

    /// Whether it can tell all the moves of a variant apart.
    pub fn suits<P: Rules>(self) -> bool {
        !P::MERGES || !matches!(self, Self::Descriptive | Self::Iccf)
    }

    /// The strict text of a legal move, in a variant that the notation [suits](Self::suits).
    pub fn write<P: Rules>(self, position: &P, mv: P::Move) -> String {
        let mut text = String::new();
        let mut next = position.clone();
        self.write_and_play(&mut text, &mut next, Some(mv));
        text
    }

    /// Appends that text, and makes the move.
    pub(crate) fn write_and_play<P: Rules>(
        self,
        text: &mut String,
        position: &mut P,
        ply: line::Ply<P>,
    ) {
        let Some(mv) = ply else {
            text.push_str(if matches!(self, Self::Uci | Self::Iccf) { "0000" } else { "--" });
            line::make(position, None);
            return;
        };
        let info = position.move_info(mv);
        match self {
            Self::San => {
                algebraic::write_short(text, &info, algebraic::ambiguous_origins(position, &info))
            }
            Self::Long => algebraic::write_long(text, &info),
            // Writing to a string cannot fail.
            Self::Uci => _ = write!(text, "{mv}"),
            Self::Descriptive => descriptive::write(text, position, &info),
            Self::Iccf => iccf::write(text, &info),
        }
        position.play(mv);
        if position.is_in_check() {
            let mates = position.outcome().is_some_and(|outcome| outcome.winner.is_some());
            text.push_str(self.check_mark(mates));
        }
    }

    pub(crate) fn check_mark(self, mates: bool) -> &'static str {
        match self {
            Self::San | Self::Long if mates => "#",
            Self::San | Self::Long => "+",
            Self::Descriptive if mates => "mate",
            Self::Descriptive => "ch",
            Self::Uci | Self::Iccf => "",
        }
    }
}

/// Reads a move in any notation.
///
/// # Errors
/// Unless exactly one legal move fits.
pub fn read_move<P: Rules>(position: &P, text: &str) -> Result<P::Move, MoveError> {
    let moves = line::read(position, &[text], None).map_err(|(_, error)| error)?;
    moves[0].ok_or(MoveError::Illegal(Vec::new()))
}

/// What `text` says of a move of `side`. No text means one thing in one notation and another thing
/// in another, so each move tells its own.
pub(crate) fn pattern_of(text: &str, side: Color, only: Option<Notation>) -> Option<Pattern> {
    let spelling = Spelling::of(text)?;
    let symbols = spelling.symbols();
    let pattern = Pattern::of_castling(symbols).or_else(|| match only {
        None => algebraic::read(symbols)
            .or_else(|| iccf::read(symbols))
            .or_else(|| descriptive::read(symbols, side)),
        Some(Notation::San) => algebraic::read(symbols),
        Some(Notation::Long | Notation::Uci) => {
            algebraic::read(symbols).filter(|pattern| pattern.origins.len() == 1)
        }
        Some(Notation::Descriptive) => descriptive::read(symbols, side),
        Some(Notation::Iccf) => iccf::read(symbols),
    })?;
    Some(Pattern { checks: spelling.checks, ..pattern })
}

/// Why no legal move fits `pattern`.
fn no_match_error<P: Rules>(position: &P, pattern: &Pattern) -> MoveError {
    if pattern.merges && !P::MERGES {
        return MoveError::Merge;
    }
    let side = position.side_to_move();
    let units = Square::ALL.into_iter().filter_map(|square| position.unit_on(square));
    let mut own = units.filter(|&(color, _)| color == side).map(|(_, unit)| unit);
    if let Some(named) = pattern.unit
        && !own.any(|unit| unit == named || (named.partner.is_none() && unit.has(named.piece)))
    {
        return MoveError::NoSuchPiece(side, named.men().map(spelling::letter).collect());
    }
    let distance = |mv: &P::Move| {
        let info = position.move_info(*mv);
        let misses = [
            pattern.unit.is_some_and(|unit| unit != info.unit),
            !pattern.origins.has(info.from),
            !pattern.targets.has(info.to),
        ];
        misses.into_iter().filter(|&misses| misses).count()
    };
    let mut nearest = position.sorted_moves();
    nearest.retain(|mv| distance(mv) <= 1 && pattern.wings.is_none());
    nearest.sort_by_key(|&mv| (distance(&mv), !pattern.targets.has(position.move_info(mv).to)));
    MoveError::Illegal(to_san(position, &nearest))
}

fn to_san<P: Rules>(position: &P, moves: &[P::Move]) -> Vec<String> {
    moves.iter().take(MAX_LISTED).map(|&mv| Notation::San.write(position, mv)).collect()
}
