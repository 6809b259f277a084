//! What the player on turn says to the referee.

use std::fmt;

use kriegbench_board::{Move, parse_uci};

/// One thing that the player on turn says to the referee.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Attempt {
    Move(Move),
    /// The question whether one of the player's pawns has a legal capture.
    Any,
    /// Text that is neither. It is written as UCI's null move, `0000`.
    Unreadable,
}

impl Attempt {
    /// Reads `any` or a move in UCI form. Any other text is [`Attempt::Unreadable`].
    pub fn read(text: &str) -> Self {
        match text {
            "any" => Self::Any,
            _ => parse_uci(text).map_or(Self::Unreadable, Self::Move),
        }
    }
}

impl fmt::Display for Attempt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Move(mv) => mv.fmt(f),
            Self::Any => f.write_str("any"),
            Self::Unreadable => f.write_str("0000"),
        }
    }
}
