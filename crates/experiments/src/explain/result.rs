//! What is asked of an explanation, and what it holds.

use kriegbench_game::{Phase, Variant};
use kriegbench_report::Example;
use kriegbench_stats::Estimate;
use kriegbench_tournament::Config;
use kriegbench_tournament::analysis::departures::Departures;

use super::measure::Measure;

/// What is to be explained.
#[derive(Clone, Copy)]
pub(crate) struct Subject {
    /// An index into the config's engines.
    pub(crate) engine: usize,
    /// Another, or `None` for all the opponents of `engine` together.
    pub(crate) against: Option<usize>,
    pub(crate) variant: Variant,
    /// The first pair number that does not count, unless all do.
    pub(crate) end: Option<u64>,
}

impl Subject {
    pub(super) fn names(&self, config: &Config) -> [String; 2] {
        let name = |engine: usize| config.engines[engine].name.clone();
        [name(self.engine), self.against.map_or("opponents".to_owned(), name)]
    }
}

#[derive(Clone, Debug)]
pub struct Explanation {
    pub engines: [String; 2],
    /// Whether the second is one engine, and not all the opponents of the first.
    pub has_one_opponent: bool,
    pub variant: Variant,
    /// The games of each engine that were compared.
    pub games: u64,
    /// Whether the run has more, which were not read.
    pub is_cut_short: bool,
    /// Whether all of them were against each other.
    pub is_head_to_head: bool,
    /// Each measure in each phase for which there are enough games.
    pub comparisons: Vec<Comparison>,
    /// The differences that survive the correction for their number: one a measure, the largest first.
    pub findings: Vec<Comparison>,
    pub(super) departures: Departures,
    /// Each engine's lead in material, in pawns, after no ply, after one, and so on.
    pub material: Vec<[Estimate; 2]>,
}

#[derive(Clone, Debug)]
pub struct Comparison {
    pub measure: Measure,
    /// `None` for the whole game.
    pub phase: Option<Phase>,
    pub values: [f64; 2],
    /// The first value less the second.
    pub difference: Estimate,
    /// That in standard errors.
    pub z_score: f64,
    pub is_significant: bool,
    /// Moves of the engine with the higher value.
    pub examples: Vec<Example>,
    pub(super) p_value: f64,
}

impl Comparison {
    pub(super) fn is_second_higher(&self) -> bool {
        self.values[1] > self.values[0]
    }

    /// How clear the difference is, whichever way it goes.
    pub(super) fn clarity(&self) -> f64 {
        self.z_score.abs()
    }
}
