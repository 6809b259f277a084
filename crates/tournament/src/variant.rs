//! The one place that lists the variants.

use std::fmt;

use kriegbench_board::{Chess960, DrawRules, Position};

use crate::play::{Kriegspiel, Open, VariantLoop};

/// A game that tournaments can be played in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Variant {
    /// Chess in which each player sees only their own men.
    Kriegspiel,
    /// Ordinary chess.
    Orthodox,
    /// Chess from one of 960 shuffled home ranks.
    Chess960,
}

impl Variant {
    /// Every variant.
    pub const ALL: &[Self] = &[Self::Kriegspiel, Self::Orthodox, Self::Chess960];

    /// The name in configs, ids and exports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Kriegspiel => "kriegspiel",
            Self::Orthodox => "orthodox",
            Self::Chess960 => "chess960",
        }
    }

    pub(crate) fn game_loop(self) -> &'static dyn VariantLoop {
        match self {
            Self::Kriegspiel => &Kriegspiel,
            Self::Orthodox => &Open::<Position>::LOOP,
            Self::Chess960 => &Open::<Chess960>::LOOP,
        }
    }

    /// The variant of this name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|variant| variant.name().eq_ignore_ascii_case(name))
    }

    /// Whether both players see the board.
    pub fn is_open(self) -> bool {
        self != Self::Kriegspiel
    }

    /// The draw rules that hold unless a config says otherwise.
    pub fn default_draws(self) -> DrawRules {
        if self.is_open() { DrawRules::OPEN } else { DrawRules::KRIEGSPIEL }
    }

    /// The number of ways to play `depth` legal moves from `fen`, or from the usual start.
    ///
    /// # Errors
    /// With the reason, if `fen` is no position of this variant.
    pub fn perft(self, fen: Option<&str>, depth: u32) -> Result<u64, String> {
        self.game_loop().perft(fen, depth)
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
