//! How far a run has come, and who is ahead.

use kriegbench_board::{Color, Outcome};

use crate::schedule::Slot;
use crate::{Config, Results, Variant};

/// A running count of the stored games.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The games that are stored.
    pub stored: u64,
    /// The games of the whole schedule, or of the shard.
    pub total: u64,
    /// The stored games that were forfeited.
    pub faults: u64,
    /// By variant, then by engine.
    results: Vec<(Variant, Vec<Results>)>,
    names: Vec<String>,
}

/// The engine with the best score so far in a variant.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Leader<'a> {
    /// The variant.
    pub variant: Variant,
    /// The engine's name.
    pub engine: &'a str,
    /// Its results.
    pub results: Results,
}

impl Progress {
    pub(crate) fn new(config: &Config) -> Self {
        let blank = vec![Results::default(); config.engines.len()];
        Self {
            stored: 0,
            faults: 0,
            total: config.own_pairs().len() as u64 * config.round_size(),
            results: config.variants.iter().map(|&variant| (variant, blank.clone())).collect(),
            names: config.engines.iter().map(|entrant| entrant.name.clone()).collect(),
        }
    }

    pub(crate) fn count(&mut self, slot: Slot, outcome: Outcome) {
        self.stored += 1;
        self.faults += u64::from(outcome.ending.is_forfeit());
        for (engine, side) in slot.engines().into_iter().zip(Color::ALL) {
            self.results[slot.variant].1[engine].count(outcome.half_points(side));
        }
    }

    /// Whether the forfeits are past `share` of the whole schedule, or so far past that share of the
    /// games so far that chance cannot explain it.
    pub(crate) fn has_too_many_faults(&self, share: f64) -> bool {
        let expected = share * self.stored as f64;
        self.faults as f64 > (share * self.total as f64).min(expected + 4.0 * expected.sqrt() + 5.0)
    }

    /// The leader of each variant that has games.
    pub fn leaders(&self) -> impl Iterator<Item = Leader<'_>> {
        self.results.iter().filter_map(|(variant, results)| {
            let playing = self.names.iter().zip(results).filter(|entry| entry.1.games() > 0);
            let (engine, &results) = playing.max_by(|a, b| a.1.share().total_cmp(&b.1.share()))?;
            Some(Leader { variant: *variant, engine, results })
        })
    }
}
