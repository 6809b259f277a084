//! Who meets whom, and with which colours.

use serde::{Deserialize, Serialize};

pub const MAX_GAMES: u64 = 1_000_000_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Design {
    RoundRobin,
    /// The first engine against each of the others.
    Gauntlet,
    /// One pairing at a time, in one variant, as an experiment chooses them. `pairs` is its budget.
    Stages(Vec<Stage>),
    /// So many games of each variant that were played elsewhere. Anybody may meet anybody, and a
    /// game's index is its place in the journal.
    Imported(Vec<u64>),
    /// Single games in one variant, each a round of its own. `pairs` is their number.
    Sequence(Sequence),
}

/// The schedules of fastchess that do not come in pairs with the first engine as White first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sequence {
    /// How many engines, from the first on, meet all the ones after them.
    pub challengers: usize,
    /// Whether a pairing plays two games in a row, and not one.
    pub is_doubled: bool,
    /// Whether the later engine has White in every second game.
    pub alternates: bool,
    /// Whether all colours are the other way round.
    pub is_reversed: bool,
}

impl Sequence {
    /// The games after which the pairings of so many engines start again.
    pub fn cycle(self, engines: usize) -> u64 {
        pairings_of(self.challengers.min(engines), engines) * self.games_in_a_row()
    }

    pub(super) fn games_in_a_row(self) -> u64 {
        if self.is_doubled { 2 } else { 1 }
    }
}

/// The pairings of the first `challengers` among so many `engines`, each with all those after it.
pub(super) fn pairings_of(challengers: usize, engines: usize) -> u64 {
    (challengers * (2 * engines - challengers).saturating_sub(1) / 2) as u64
}

impl Design {
    /// The value of `schedule`. The designs that it cannot name leave it at its default.
    pub(super) fn name(&self) -> &'static str {
        match self {
            Self::Gauntlet => "gauntlet",
            _ => "round-robin",
        }
    }

    pub fn stages(&self) -> &[Stage] {
        match self {
            Self::Stages(stages) => stages,
            _ => &[],
        }
    }

    pub fn is_imported(&self) -> bool {
        matches!(self, Self::Imported(_))
    }

    /// Whether each game has a twin with the same seed and the colours swapped.
    pub fn has_pairs(&self) -> bool {
        !matches!(self, Self::Imported(_) | Self::Sequence(_))
    }
}

/// One pairing, for the pair numbers since the stage before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stage {
    /// Indices into the config's engines, the lower first.
    pub pairing: [usize; 2],
    pub until_pair: u64,
    /// Whether it measures again, on fresh seeds, what earlier stages chose.
    pub confirms: bool,
    /// Whether the next stage was planned together with it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub continues: bool,
}

/// A game's place within a round. Its order is the schedule's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot {
    /// An index into the config's variants.
    pub variant: usize,
    /// Indices into the config's engines, the lower first.
    pub pairing: [usize; 2],
    /// Whether this is the pair's second game, in which the second engine has White.
    pub is_swapped: bool,
}

impl Slot {
    pub fn new(variant: usize, white: usize, black: usize) -> Self {
        Self { variant, pairing: [white.min(black), white.max(black)], is_swapped: white > black }
    }

    /// White's engine and Black's.
    pub fn engines(self) -> [usize; 2] {
        let [first, second] = self.pairing;
        if self.is_swapped { [second, first] } else { [first, second] }
    }
}
