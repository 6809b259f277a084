//! Which games a tournament has, and in what order: by pair, variant, pairing and colour.

use crate::config::Format;
use crate::{Config, Variant};

/// A game's place within a round. Its order is the schedule's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Slot {
    /// An index into the config's variants.
    pub(crate) variant: usize,
    /// Indices into the config's engines, the lower first.
    pub(crate) pairing: (usize, usize),
    /// Whether this is the pair's second game, in which the second engine has White.
    pub(crate) is_swapped: bool,
}

impl Slot {
    pub(crate) fn new(variant: usize, white: usize, black: usize) -> Self {
        Self { variant, pairing: (white.min(black), white.max(black)), is_swapped: white > black }
    }

    /// White's engine and Black's.
    pub(crate) fn engines(self) -> [usize; 2] {
        let (first, second) = self.pairing;
        if self.is_swapped { [second, first] } else { [first, second] }
    }
}

impl Config {
    /// The games of one round, in order. Every round has the same.
    pub(crate) fn round(&self) -> impl Iterator<Item = Slot> + Send + '_ {
        let engines = self.engines.len();
        let firsts = if self.format == Format::Gauntlet { 1 } else { engines };
        (0..self.variants.len())
            .flat_map(move |variant| (0..firsts).map(move |first| (variant, first)))
            .flat_map(move |(variant, first)| {
                (first + 1..engines).map(move |second| (variant, first, second))
            })
            .flat_map(|(variant, a, b)| [Slot::new(variant, a, b), Slot::new(variant, b, a)])
            .filter(|&slot| self.schedules(slot))
    }

    pub(crate) fn schedules(&self, slot: Slot) -> bool {
        let (first, second) = slot.pairing;
        let plays = |engine: usize| self.engines[engine].plays(self.variants[slot.variant]);
        first != second
            && (first == 0 || self.format == Format::RoundRobin)
            && plays(first)
            && plays(second)
    }

    /// The number of games in one variant.
    pub fn games_of(&self, variant: Variant) -> u64 {
        let round = self.round().filter(|slot| self.variants[slot.variant] == variant).count();
        self.pairs.saturating_mul(round as u64)
    }

    /// The number of games in the whole tournament.
    pub fn games(&self) -> u64 {
        self.pairs.saturating_mul(self.round().count() as u64)
    }
}
