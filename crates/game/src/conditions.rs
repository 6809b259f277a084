//! The rules and the opening of a game.

use kriegbench_board::DrawRules;
use kriegbench_referee::RuleSet;

use crate::{Adjudication, BookSpec, Variant};

/// The random plies that open a game of a perfect-information variant, unless the config gives a start.
const DEFAULT_RANDOM_PLIES: u32 = 8;

/// All that the games of one variant in a tournament have in common.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conditions {
    pub variant: Variant,
    /// The referee's rules, which matter in Kriegspiel alone.
    pub referee: RuleSet,
    /// The automatic draws. The opening counts towards them.
    pub draws: DrawRules,
    /// The position before the opening, in strict FEN, if one was given.
    pub start_fen: Option<String>,
    /// The moves that are made for the players.
    pub opening: Opening,
    /// The opening book. It is `None` in a scheduled game, whose start and moves are already filled in.
    pub book: Option<BookSpec>,
    pub adjudication: Adjudication,
}

/// How a game gets from its start position to the players' first move.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Opening {
    /// Fixed moves, in any notation with spaces between them.
    pub moves: String,
    /// The plies after those that are drawn from the game's seed.
    pub random_plies: u32,
    /// The most plies after those that the test driver plays for both sides.
    pub steered_plies: u32,
}

impl Opening {
    /// Perfect-information games need variety, but whoever gives a start wants play to begin there.
    pub fn default_for(variant: Variant, is_start_given: bool) -> Self {
        let is_random = variant.has_perfect_info() && !is_start_given;
        Self { random_plies: if is_random { DEFAULT_RANDOM_PLIES } else { 0 }, ..Self::default() }
    }

    /// These moves, and no others.
    pub fn fixed(moves: &str) -> Self {
        Self { moves: moves.to_owned(), ..Self::default() }
    }

    /// Whether some of its moves are drawn from the seed.
    pub fn is_seeded(&self) -> bool {
        self.random_plies > 0 || self.steered_plies > 0
    }

    pub fn plies(&self) -> usize {
        self.moves.split_whitespace().count()
    }
}
