//! The notations, and writing a move in one.

use std::fmt::Write;

use kriegbench_board::Rules;

use super::ply::{self, Ply};
use super::{algebraic, descriptive, iccf};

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
    pub(crate) fn write_and_play<P: Rules>(self, text: &mut String, position: &mut P, ply: Ply<P>) {
        let Some(mv) = ply else {
            text.push_str(if matches!(self, Self::Uci | Self::Iccf) { "0000" } else { "--" });
            ply::make(position, None);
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
