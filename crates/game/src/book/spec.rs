//! Which openings of a book are played, and in what order.

use std::path::PathBuf;

use kriegbench_engine::Rng;
use rand_mt::Mt64;

use crate::seed;

/// A book as the config gives it. Reading a stored run never needs the file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BookSpec {
    pub path: PathBuf,
    pub order: Order,
    /// The most plies of a PGN game that are played.
    pub plies: Option<u32>,
    /// The first opening that is used, from 1.
    pub start: u32,
    /// How many openings are used before the first of them comes again.
    pub count: Option<u32>,
    pub advance: Advance,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Shuffle,
    Sequential,
    /// The shuffle that fastchess makes from the same seed.
    Fastchess,
}

impl Order {
    pub const ALL: [Self; 3] = [Self::Shuffle, Self::Sequential, Self::Fastchess];

    pub fn name(self) -> &'static str {
        match self {
            Self::Shuffle => "shuffle",
            Self::Sequential => "sequential",
            Self::Fastchess => "fastchess",
        }
    }

    pub(super) fn arrange<T>(self, items: &mut [T], seed: u64) {
        match self {
            Self::Sequential => {}
            Self::Shuffle => {
                let mut rng = Rng::new(seed::of_book(seed), 0);
                for last in (1..items.len()).rev() {
                    items.swap(last, rng.index(last + 1));
                }
            }
            Self::Fastchess => {
                let mut rng = Mt64::new(seed);
                for first in 0..items.len().saturating_sub(1) {
                    let step = rng.next_u64() % (items.len() - first) as u64;
                    items.swap(first, first + step as usize);
                }
            }
        }
    }
}

/// When the next opening is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Advance {
    /// All pairings meet the same openings.
    Round,
    Pair,
    Game,
}

impl Advance {
    pub const ALL: [Self; 3] = [Self::Round, Self::Pair, Self::Game];

    pub fn name(self) -> &'static str {
        match self {
            Self::Round => "round",
            Self::Pair => "pair",
            Self::Game => "game",
        }
    }

    /// How many openings are used before a game, given its pair number and its index in the schedule.
    pub fn openings_before(self, pair: u64, game: u64) -> u64 {
        match self {
            Self::Round => pair,
            Self::Pair => game / 2,
            Self::Game => game,
        }
    }
}
