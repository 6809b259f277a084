//! Which games a tournament has, and in what order: by pair, variant, pairing and colour.

use std::ops::Range;

use crate::config::{Format, Purpose};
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

/// A stretch of a calibration: one pairing, for the pair numbers since the stage before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Stage {
    pub(crate) pairing: (usize, usize),
    pub(crate) until_pair: u64,
    pub(crate) confirms: bool,
}

/// The pair numbers that one process plays. The games are the same whoever plays them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Part {
    pub(crate) range: Range<u64>,
    /// Its pair numbers leave this remainder when they are divided by `shards`.
    pub(crate) shard: u64,
    pub(crate) shards: u64,
}

impl Part {
    pub(crate) const WHOLE: Self = Self { range: 0..u64::MAX, shard: 0, shards: 1 };

    pub(crate) fn holds(&self, pair: u64) -> bool {
        self.range.contains(&pair) && pair % self.shards == self.shard
    }
}

impl Config {
    /// The games of round `pair`, in order. Outside a calibration every round has the same.
    pub(crate) fn round(&self, pair: u64) -> impl Iterator<Item = Slot> + Send + '_ {
        let engines = self.engines.len();
        let firsts = match self.stage(pair) {
            Some(stage) => stage.pairing.0..stage.pairing.0 + 1,
            None => 0..if self.format == Format::Gauntlet { 1 } else { engines },
        };
        (0..self.variants.len())
            .flat_map(move |variant| firsts.clone().map(move |first| (variant, first)))
            .flat_map(move |(variant, first)| {
                (first + 1..engines).map(move |second| (variant, first, second))
            })
            .flat_map(|(variant, a, b)| [Slot::new(variant, a, b), Slot::new(variant, b, a)])
            .filter(move |&slot| self.schedules(pair, slot))
    }

    fn stage(&self, pair: u64) -> Option<&Stage> {
        self.stages.get(self.stages.partition_point(|stage| stage.until_pair <= pair))
    }

    pub(crate) fn schedules(&self, pair: u64, slot: Slot) -> bool {
        if self.purpose == Purpose::Calibration {
            return self.stage(pair).is_some_and(|stage| stage.pairing == slot.pairing);
        }
        let (first, second) = slot.pairing;
        let plays = |engine: usize| self.engines[engine].plays(self.variants[slot.variant]);
        first != second
            && (first == 0 || self.format == Format::RoundRobin)
            && plays(first)
            && plays(second)
    }

    pub(crate) fn round_size(&self) -> u64 {
        self.round(0).count() as u64
    }

    /// The rounds that are scheduled. A calibration's `pairs` is only its budget.
    pub(crate) fn rounds(&self) -> u64 {
        self.stages.last().map_or(self.pairs, |stage| stage.until_pair)
    }

    /// The pair numbers that this process is to play.
    pub(crate) fn own_pairs(&self) -> impl ExactSizeIterator<Item = u32> + Send + use<> {
        let Part { ref range, shard, shards } = self.part;
        let [start, end] = [range.start, range.end].map(|pair| pair.min(self.rounds()));
        let first = start + (shard + shards - start % shards) % shards;
        (first.min(end) as u32..end as u32).step_by(shards as usize)
    }

    /// The number of games in one variant.
    pub fn games_of(&self, variant: Variant) -> u64 {
        let round = self.round(0).filter(|slot| self.variants[slot.variant] == variant).count();
        self.rounds().saturating_mul(round as u64)
    }

    /// The number of games in the whole tournament.
    pub fn games(&self) -> u64 {
        self.rounds().saturating_mul(self.round_size())
    }
}
