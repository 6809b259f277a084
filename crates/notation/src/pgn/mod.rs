//! Files of games: PGN, and bare moves as books and web pages print them.
//!
//! ```
//! use kriegbench_board::{Position, Rules};
//! use kriegbench_notation::pgn;
//!
//! let text = "[White \"A\"]\n1. e4 {best} e5 (1... c5) 2.Nf3! *";
//! let game = pgn::Reader::new(text.as_bytes())?.next().unwrap()?;
//! assert_eq!(game.tag("White"), Some("A"));
//! let moves = game.moves(&Position::start(), None, usize::MAX)?;
//! assert_eq!(moves.last().unwrap().to_string(), "g1f3");
//! # Ok::<(), pgn::PgnError>(())
//! ```

mod endings;
mod numbering;
mod reader;
mod rewrite;
mod scanner;
mod tags;
mod words;
mod writer;

use std::borrow::Cow;
use std::ops::Range;

use kriegbench_board::{Color, Position, Rules};

use self::numbering::Misnumbering;
pub use self::reader::Reader;
pub use self::rewrite::Target;
pub(crate) use self::words::is_move;
pub use self::writer::Writer;
use crate::moves::line;
use crate::moves::ply::Ply;
use crate::{MoveError, Notation, epd};

/// What is wrong in a file of games, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{reason}", game.map(|number| format!("in game {number}, ")).unwrap_or_default())]
pub struct PgnError {
    /// The line, from 1.
    pub line: usize,
    /// The game's number in the file, from 1. With none, the file cannot be read any further.
    pub game: Option<u64>,
    reason: String,
}

/// One game as text, with its brackets checked and its moves not yet read.
#[derive(Clone, Debug, Default)]
pub struct Game {
    /// The line on which `text` starts, and the place in it of the game's first tag or move.
    first_line: usize,
    start: usize,
    number: u64,
    text: String,
    tags: Vec<Tag>,
    title: Option<String>,
    tokens: Vec<Token>,
    /// The result after the moves.
    terminator: Option<&'static str>,
    /// It concerns only those who read the moves.
    misnumbering: Option<Misnumbering>,
}

#[derive(Clone, Debug)]
struct Tag {
    name: String,
    value: String,
}

#[derive(Clone, Debug)]
enum Token {
    Move(Range<usize>),
    Comment(Range<usize>),
    Nag(u8),
    /// The brackets around a variation.
    Open,
    Close,
}

impl Token {
    /// What it adds to the number of open variations.
    #[inline]
    fn depth_change(&self) -> i32 {
        match self {
            Self::Open => 1,
            Self::Close => -1,
            _ => 0,
        }
    }
}

/// A move or a comment of a game's main line.
#[derive(Clone, Copy, Debug)]
pub enum Item<'a> {
    /// A move as it is written, and its place for [`Game::fault_at`].
    Move(&'a str, usize),
    /// What stands between the braces.
    Comment(&'a str),
}

/// The tokens that are outside any variation that starts within `tokens`.
fn outermost(tokens: &[Token]) -> impl Iterator<Item = &Token> {
    let mut depth = 0;
    tokens.iter().filter(move |token| {
        depth += token.depth_change();
        depth == 0
    })
}

/// Where the moves of the outermost line of `tokens` are.
fn move_ranges(tokens: &[Token]) -> impl Iterator<Item = Range<usize>> {
    outermost(tokens).filter_map(|token| match token {
        Token::Move(range) => Some(range.clone()),
        _ => None,
    })
}

impl Game {
    /// The value of a tag, whose name may be in any letter case.
    pub fn tag(&self, name: &str) -> Option<&str> {
        let tag = self.tags.iter().find(|tag| tag.name.eq_ignore_ascii_case(name))?;
        Some(&tag.value)
    }

    /// `1-0`, `0-1`, `1/2-1/2` or `*`.
    ///
    /// # Errors
    /// If the tag is no result, or the moves end in another.
    pub fn result(&self) -> Result<&'static str, PgnError> {
        let mut tagged = None;
        for tag in self.tags.iter().filter(|tag| tag.name.eq_ignore_ascii_case("Result")) {
            let value = tag.value.trim();
            if matches!(value, "" | "?" | "*") {
                continue;
            }
            let Some(result) = words::result(&value.replace(' ', "")) else {
                return Err(
                    self.fault(format!("the Result {value:?} is not 1-0, 0-1, 1/2-1/2 or *"))
                );
            };
            if let Some(earlier) = tagged.replace(result)
                && earlier != result
            {
                return Err(self.fault(format!("the Result is both {earlier} and {result}")));
            }
        }
        match [tagged, self.terminator].map(|result| result.filter(|&result| result != "*")) {
            [Some(tagged), Some(last)] if tagged != last => {
                Err(self.fault(format!("the Result is {tagged}, but the moves end in {last}")))
            }
            [tagged, last] => {
                let in_title =
                    || self.title.as_ref()?.split([' ', '(', ')']).find_map(words::result);
                Ok(tagged.or(last).or_else(in_title).unwrap_or("*"))
            }
        }
    }

    /// The moves and comments, without the variations.
    pub fn main_line(&self) -> impl Iterator<Item = Item<'_>> {
        outermost(&self.tokens).filter_map(|token| match token {
            Token::Move(range) => Some(Item::Move(&self.text[range.clone()], range.start)),
            Token::Comment(range) => Some(Item::Comment(&self.text[range.clone()])),
            _ => None,
        })
    }

    /// The tag `FEN`, without any castling right that lacks its rook or its king.
    pub fn fen(&self) -> Option<Cow<'_, str>> {
        let fen = self.tag("FEN").filter(|fen| !fen.trim().is_empty())?;
        let mended = epd::without_void_rights(fen, |fen| fen.parse::<Position>().is_ok());
        Some(mended.map_or(fen.into(), Cow::Owned))
    }

    /// The position of [`Self::fen`], if there is one.
    ///
    /// # Errors
    /// If it is no position of the variant.
    pub fn start<P: Rules>(&self) -> Result<Option<P>, PgnError> {
        let read = |fen: Cow<'_, str>| {
            fen.parse().map_err(|error| self.fault(format!("the tag FEN is not valid: {error}")))
        };
        self.fen().map(read).transpose()
    }

    /// A warning if [`Self::fen`] drops a castling right.
    pub fn dropped_right(&self) -> Option<PgnError> {
        matches!(self.fen()?, Cow::Owned(_))
            .then(|| self.fault("the tag FEN has a castling right with no rook, which is dropped"))
    }

    /// A warning if the numbers go out of sequence within the first `plies` moves, and stay so.
    pub fn wrong_numbers(&self, plies: usize) -> Option<PgnError> {
        let number = self.misnumbering.filter(|number| number.plies < plies)?;
        let reason =
            "the move numbers are out of sequence from here on, though the moves are legal";
        Some(self.fault_at(number.place, reason))
    }

    /// The first `plies` moves of the main line, in the notation `only` or else in any.
    ///
    /// # Errors
    /// If no legal move fits one of them, or several do, or one is a null move.
    pub fn moves<P: Rules>(
        &self,
        start: &P,
        only: Option<Notation>,
        plies: usize,
    ) -> Result<Vec<P::Move>, PgnError> {
        // Only descriptive moves need the ones after them, and a book may hold a million long games.
        let first = self.main_moves(start, only, plies);
        let mut moves =
            first.or_else(|fault| self.main_moves(start, only, usize::MAX).map_err(|_| fault))?;
        moves.truncate(plies);
        moves
            .into_iter()
            .collect::<Option<_>>()
            .ok_or_else(|| self.fault("a null move cannot be played"))
    }

    /// The first `plies` moves of the main line, if the text shows no sign that any is missing.
    fn main_moves<P: Rules>(
        &self,
        start: &P,
        only: Option<Notation>,
        plies: usize,
    ) -> Result<Vec<Ply<P>>, PgnError> {
        if let Some(viewer) = self.tag("Filtered").map(str::trim)
            && ["white", "black"].iter().any(|side| side.eq_ignore_ascii_case(viewer))
        {
            return Err(self.fault(format!(
                "the tag Filtered is {viewer:?}, so this is one player's view and cannot be replayed"
            )));
        }
        let read = line::read(start, &self.move_texts(&self.tokens, plies), only);
        match (read, self.misnumbering.filter(|number| number.plies <= plies)) {
            (Ok(moves), None | Some(Misnumbering { damage: None, .. })) => Ok(moves),
            // A word that is no move, or is two, also upsets the count, and is the better clue.
            (Err((index, error @ MoveError::Unreadable(_))), _) | (Err((index, error)), None) => {
                Err(self.move_fault(start, &self.tokens, index, &error))
            }
            (_, Some(number)) => Err(self.fault_at(number.place, number.reason())),
        }
    }

    fn line<P: Rules>(
        &self,
        start: &P,
        tokens: &[Token],
        only: Option<Notation>,
        plies: usize,
    ) -> Result<Vec<Ply<P>>, PgnError> {
        line::read(start, &self.move_texts(tokens, plies), only)
            .map_err(|(index, error)| self.move_fault(start, tokens, index, &error))
    }

    fn move_texts(&self, tokens: &[Token], plies: usize) -> Vec<&str> {
        move_ranges(tokens).take(plies).map(|range| &self.text[range]).collect()
    }

    fn move_fault(
        &self,
        start: &impl Rules,
        tokens: &[Token],
        index: usize,
        error: &MoveError,
    ) -> PgnError {
        let range = move_ranges(tokens).nth(index).unwrap_or(self.start..self.start);
        let text = &self.text[range.clone()];
        let reason = if text == words::HIDDEN {
            "is hidden, so this is one player's view and cannot be replayed".to_owned()
        } else {
            error.to_string()
        };
        self.fault_at(range.start, format!("{} {reason}", label(start, index, text)))
    }

    /// A fault of the game as a whole.
    pub fn fault(&self, reason: impl Into<String>) -> PgnError {
        self.fault_at(self.start, reason)
    }

    /// A fault at the place of one of its moves.
    pub fn fault_at(&self, place: usize, reason: impl Into<String>) -> PgnError {
        let before = self.text.as_bytes().get(..place).unwrap_or_default();
        PgnError {
            line: self.first_line + memchr::memchr_iter(b'\n', before).count(),
            game: Some(self.number),
            reason: reason.into(),
        }
    }
}

/// `3...BPe6`, for the move with this index from `start`.
pub(crate) fn label(start: &impl Rules, index: usize, text: &str) -> String {
    let ply = index as u64 + u64::from(start.side_to_move() == Color::Black);
    let text: String = text.chars().take(24).collect();
    let number = u64::from(start.move_number()) + ply / 2;
    let dots = if ply.is_multiple_of(2) { ". " } else { "..." };
    format!("{number}{dots}{}", text.replace(char::is_control, " "))
}
