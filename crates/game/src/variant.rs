//! The one place that lists the variants.

use std::fmt;

use kriegbench_board::{Army, BitBoard, Chess960, Chessplus, Color, DrawRules, Midnight, Position};
use kriegbench_engine::Rng;
use kriegbench_external::Dialect;
use kriegbench_notation::{Notation, kriegspiel, pgn};

use crate::Error;
use crate::game_loop::GameLoop;
use crate::kriegspiel::KriegspielLoop;
use crate::perfect_info::PerfectInfoLoop;
use crate::perfect_info_variant::PerfectInfoVariant;

/// A game that tournaments can be played in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    /// Chess in which each player sees only their own men.
    Kriegspiel,
    Orthodox,
    /// Chess from one of 960 shuffled home ranks.
    Chess960,
    /// Chess in which two men can merge into one piece, and split again.
    Chessplus,
    /// A war of annihilation, with no check.
    Midnight,
}

impl Variant {
    pub const ALL: &[Self] =
        &[Self::Kriegspiel, Self::Orthodox, Self::Chess960, Self::Chessplus, Self::Midnight];

    /// The name in configs, ids and exports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Kriegspiel => "kriegspiel",
            Self::Orthodox => "orthodox",
            Self::Chess960 => "chess960",
            Self::Chessplus => "chessplus",
            Self::Midnight => "midnight",
        }
    }

    // Or else each crate that calls this compiles all the loops and their searches again.
    #[inline(never)]
    pub fn game_loop(self) -> &'static dyn GameLoop {
        match self {
            Self::Kriegspiel => &KriegspielLoop,
            Self::Orthodox => &PerfectInfoLoop::<Position>::INSTANCE,
            Self::Chess960 => &PerfectInfoLoop::<Chess960>::INSTANCE,
            Self::Chessplus => &PerfectInfoLoop::<Chessplus>::INSTANCE,
            Self::Midnight => &PerfectInfoLoop::<Midnight>::INSTANCE,
        }
    }

    /// The variant of this name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|variant| variant.name().eq_ignore_ascii_case(name))
    }

    /// The value of PGN's tag `Variant`.
    pub fn tag(self) -> Option<&'static str> {
        match self {
            Self::Kriegspiel => Some("Kriegspiel"),
            Self::Orthodox => None,
            Self::Chess960 => Some("Chess960"),
            Self::Chessplus => Some("Chessplus"),
            Self::Midnight => Some("Midnight"),
        }
    }

    /// The variant that a game's tag names, or else the one that is `assumed`.
    pub fn of_game(game: &pgn::Game, assumed: Option<Self>) -> Result<Self, pgn::PgnError> {
        let tag = game.tag("Variant").unwrap_or_default();
        let name = tag.to_lowercase().replace([' ', '-', '_', '/'], "");
        let without_chess = name.strip_suffix("chess").unwrap_or(&name);
        match without_chess {
            "" if name == "chess" => Ok(Self::Orthodox),
            // These say only how the game starts.
            "" | "?" | "fromposition" | "customposition" | "setup" | "odds" | "handicap"
            | "thematic" => match assumed {
                Some(variant) => Ok(variant),
                None if kriegspiel::is_kriegspiel(game) => Ok(Self::Kriegspiel),
                None => Self::of_event(game),
            },
            "standard" | "normal" | "orthodox" | "classic" | "classical" | "rapid" | "blitz"
            | "bullet" | "lightning" | "untimed" | "nocastle" | "nocastling" => Ok(Self::Orthodox),
            "fischerandom" | "fischerrandom" | "frc" | "dfrc" | "960" | "wildfr" | "freestyle" => {
                Ok(Self::Chess960)
            }
            "wild16" | "w16" => Ok(Self::Kriegspiel),
            _ if name.starts_with("kriegspiel") => Ok(Self::Kriegspiel),
            _ => Self::named(without_chess)
                .ok_or_else(|| game.fault(format!("the variant {tag:?} is not supported"))),
        }
    }

    /// The Internet Chess Club names a variant only in the event, as in `ICC w22 3 0`.
    fn of_event(game: &pgn::Game) -> Result<Self, pgn::PgnError> {
        /// Two kings, loser's chess, crazyhouse, bughouse, three checks, giveaway, atomic, shatranj.
        const OTHER_RULES: [&str; 8] = ["w9", "w17", "w23", "w24", "w25", "w26", "w27", "w28"];
        let event = game.tag("Event").unwrap_or_default();
        for word in event.strip_prefix("ICC ").unwrap_or_default().split_whitespace() {
            if word == "w22" {
                return Ok(Self::Chess960);
            }
            if OTHER_RULES.contains(&word) {
                let reason = format!("the variant of the event {event:?} is not supported");
                return Err(game.fault(reason));
            }
        }
        Ok(Self::Orthodox)
    }

    /// Whether both players see the board.
    pub fn has_perfect_info(self) -> bool {
        self != Self::Kriegspiel
    }

    /// The draw rules that hold unless a config says otherwise.
    pub fn default_draws(self) -> DrawRules {
        if self.has_perfect_info() { DrawRules::OPEN } else { DrawRules::KRIEGSPIEL }
    }

    /// Checks that `notation` can write every move of the variant.
    pub fn check_notation(self, notation: Notation) -> Result<(), Error> {
        if self.game_loop().is_written_in(notation) {
            return Ok(());
        }
        let reason =
            format!("the notation `{}` has no way to write the moves of {self}", notation.name());
        Err(Error::refused("--notation".as_ref(), reason))
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl PerfectInfoVariant for Position {
    const DIALECT: Dialect = Dialect::Chess;

    #[inline]
    fn men_of(&self, side: Color) -> &Army {
        self.army(side)
    }

    #[inline]
    fn checking_men(&self) -> BitBoard {
        self.checkers()
    }

    #[inline]
    fn allows_en_passant(&self) -> bool {
        self.en_passant().is_some()
    }

    fn as_chess(&self) -> Option<&Position> {
        Some(self)
    }

    fn check_as_start(&self) -> Result<(), &'static str> {
        if self.has_orthodox_castling() {
            return Ok(());
        }
        Err("castling rights need the king on the e-file and the rook in its corner, \
             except in chess960")
    }
}

impl PerfectInfoVariant for Chess960 {
    const DIALECT: Dialect = Dialect::Chess960;
    const RANDOM_START: Option<fn(&mut Rng) -> Self> =
        Some(|rng| Self::numbered(rng.index(Self::STARTS as usize) as u32));

    #[inline]
    fn men_of(&self, side: Color) -> &Army {
        self.0.army(side)
    }

    #[inline]
    fn checking_men(&self) -> BitBoard {
        self.0.checkers()
    }

    #[inline]
    fn allows_en_passant(&self) -> bool {
        self.0.en_passant().is_some()
    }

    fn as_chess(&self) -> Option<&Position> {
        Some(&self.0)
    }
}

impl PerfectInfoVariant for Chessplus {
    const DIALECT: Dialect = Dialect::Named("chessplus");

    #[inline]
    fn men_of(&self, side: Color) -> &Army {
        self.army(side)
    }

    #[inline]
    fn checking_men(&self) -> BitBoard {
        self.checkers()
    }

    #[inline]
    fn allows_en_passant(&self) -> bool {
        self.en_passant().is_some()
    }
}

impl PerfectInfoVariant for Midnight {
    const DIALECT: Dialect = Dialect::Named("midnight");

    #[inline]
    fn men_of(&self, side: Color) -> &Army {
        self.army(side)
    }

    #[inline]
    fn checking_men(&self) -> BitBoard {
        BitBoard::EMPTY
    }

    #[inline]
    fn allows_en_passant(&self) -> bool {
        self.en_passant().is_some()
    }
}
