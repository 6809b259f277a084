//! How games end.

use std::fmt;

use crate::Color;

/// The reason why a game ended. Where several hold at once, the first of this list counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Ending {
    Checkmate,
    /// In Midnight, a side has lost all its men but the king.
    Annihilation,
    Stalemate,
    /// Neither side has the men to mate.
    Insufficient,
    /// Too many plies without a capture or a pawn move: the fifty-move rule.
    Reversible,
    /// The same position for the third time.
    Repetition,
    MaxPlies,
    /// The harness ended the game on the players' scores, or on a count of moves.
    Adjudication,
    /// A player ran out of time. It loses, unless no series of legal moves lets the other win.
    Time,
    /// A player's process ended, and it forfeits.
    Crash,
    /// A player did not answer, and forfeits.
    Stall,
    /// A player of a perfect-information game made an illegal move, and forfeits.
    IllegalMove,
    /// A Kriegspiel player made too many senseless attempts in one turn, and forfeits.
    Nonsense,
    Resignation,
    /// The game was played elsewhere, and its record does not say.
    Unknown,
}

impl Ending {
    /// Each with its word for programs, and with what people would say.
    const TABLE: [(Self, &'static str, &'static str); 15] = [
        (Self::Checkmate, "checkmate", "checkmate"),
        (Self::Annihilation, "annihilation", "annihilation"),
        (Self::Stalemate, "stalemate", "stalemate"),
        (Self::Insufficient, "insufficient", "insufficient material"),
        (Self::Reversible, "reversible", "the fifty-move rule"),
        (Self::Repetition, "repetition", "repetition"),
        (Self::MaxPlies, "maxplies", "the limit on plies"),
        (Self::Adjudication, "adjudication", "adjudication"),
        (Self::Time, "time", "a fallen flag"),
        (Self::Crash, "crash", "a crash"),
        (Self::Stall, "stall", "a stall"),
        (Self::IllegalMove, "illegalmove", "an illegal move"),
        (Self::Nonsense, "nonsense", "senseless attempts"),
        (Self::Resignation, "resignation", "resignation"),
        (Self::Unknown, "unknown", "an unknown cause"),
    ];

    pub fn all() -> impl Iterator<Item = Self> {
        Self::TABLE.into_iter().map(|(ending, ..)| ending)
    }

    /// The word for it in answers, journals and exports.
    pub fn word(self) -> &'static str {
        Self::TABLE[self as usize].1
    }

    /// What a game ended *by*.
    pub fn phrase(self) -> &'static str {
        Self::TABLE[self as usize].2
    }

    /// Whether it is the fault of the player on turn, and not the game's own course.
    pub fn is_forfeit(self) -> bool {
        matches!(self, Self::Time | Self::Crash | Self::Stall | Self::IllegalMove | Self::Nonsense)
    }

    /// Whether it is a forfeit that the same game need not have again.
    pub fn is_accident(self) -> bool {
        matches!(self, Self::Crash | Self::Stall | Self::Time)
    }

    pub fn from_word(word: &str) -> Option<Self> {
        Self::all().find(|ending| ending.word() == word)
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.word())
    }
}

/// Who won a game, and why it ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// `None` for a draw.
    pub winner: Option<Color>,
    pub ending: Ending,
}

impl Outcome {
    pub const fn win(winner: Color, ending: Ending) -> Self {
        Self { winner: Some(winner), ending }
    }

    pub const fn draw(ending: Ending) -> Self {
        Self { winner: None, ending }
    }

    /// The outcome with this [`result`](Self::result) and this ending's word.
    pub fn from_words(result: &str, ending: &str) -> Option<Self> {
        let ending = Ending::from_word(ending)?;
        [Some(Color::White), Some(Color::Black), None]
            .into_iter()
            .map(|winner| Self { winner, ending })
            .find(|outcome| outcome.result() == result)
    }

    /// `1-0`, `0-1` or `1/2-1/2`.
    pub fn result(self) -> &'static str {
        match self.winner {
            Some(Color::White) => "1-0",
            Some(Color::Black) => "0-1",
            None => "1/2-1/2",
        }
    }

    /// What `side` scored: 2 for a win, 1 for a draw, 0 for a loss.
    pub fn half_points(self, side: Color) -> u8 {
        match self.winner {
            Some(winner) if winner == side => 2,
            Some(_) => 0,
            None => 1,
        }
    }
}
