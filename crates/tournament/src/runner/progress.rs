//! How far a run has come, and who is ahead.

use kriegbench_game::Variant;

use crate::analysis::Results;
use crate::config::{Config, Schedule, Slot};
use crate::store::Run;
use crate::store::journal::Journal;

/// How many standard deviations, and then how many games, the forfeits so far may lie above their
/// allowed share before a run is given up early.
const FAULT_DEVIATIONS: f64 = 4.0;
const SPARE_FAULTS: f64 = 5.0;

#[derive(Clone, Debug)]
pub struct Progress {
    pub stored: u64,
    /// The games of the whole schedule, or of the shard.
    pub total: u64,
    pub faults: u64,
    variants: Vec<Variant>,
    names: Vec<String>,
    /// By variant, then by engine.
    results: Vec<Vec<Results>>,
}

/// The engine with the best score so far in a variant.
#[derive(Clone, Copy, Debug)]
pub struct Leader<'a> {
    pub variant: Variant,
    pub engine: &'a str,
    pub results: Results,
}

impl Progress {
    pub(super) fn new(config: &Config) -> Self {
        let mut progress = Self {
            stored: 0,
            total: 0,
            faults: 0,
            variants: config.variants.clone(),
            names: Vec::new(),
            results: vec![Vec::new(); config.variants.len()],
        };
        progress.extend_to(config);
        progress
    }

    /// The count of the games that `run` has stored, less those of another part of it.
    pub(super) fn of(run: &Run) -> Self {
        let mut progress = Self::new(run.config());
        let Journal { schedule, results, forfeits, .. } = &run.journal;
        let is_own = |pair| run.config().part.holds(pair);
        for round in results.rounds(schedule.round_size()).filter(|round| is_own(round.pair)) {
            for (slot, half_points) in results.round(schedule, round.pair) {
                progress.count(slot, half_points);
            }
        }
        let forfeited = forfeits.iter().map(|&index| u64::from(index) / schedule.round_size());
        progress.faults = forfeited.filter(|&pair| is_own(pair)).count() as u64;
        progress
    }

    /// Makes room for the engines and the rounds that `config` has gained.
    pub(super) fn extend_to(&mut self, config: &Config) {
        let schedule = Schedule::of(config);
        self.total = config.part.pairs(schedule.rounds()).len() as u64 * schedule.round_size();
        self.names = config.engines.iter().map(|engine| engine.name.clone()).collect();
        for results in &mut self.results {
            results.resize(config.engines.len(), Results::default());
        }
    }

    /// Counts a stored game in which White got so many `half_points`.
    pub(super) fn count(&mut self, slot: Slot, half_points: u8) {
        let [white, black] = slot.engines();
        self.stored += 1;
        self.results[slot.variant][white].count(half_points);
        self.results[slot.variant][black].count(2 - half_points);
    }

    /// Whether the forfeits are past `share` of the whole schedule, or so far past that share of the
    /// games so far that chance cannot explain it.
    pub(super) fn has_too_many_faults(&self, share: f64) -> bool {
        let expected = share * self.stored as f64;
        let plausible = expected + FAULT_DEVIATIONS * expected.sqrt() + SPARE_FAULTS;
        self.faults as f64 > plausible.min(share * self.total as f64)
    }

    /// The leader of each variant that has games.
    pub fn leaders(&self) -> impl Iterator<Item = Leader<'_>> {
        self.variants.iter().zip(&self.results).filter_map(|(&variant, results)| {
            let engines = self.names.iter().zip(results);
            let engines = engines.map(|(engine, &results)| Leader { variant, engine, results });
            engines
                .filter(|engine| engine.results.games() > 0)
                .max_by(|a, b| a.results.share().total_cmp(&b.results.share()))
        })
    }
}
