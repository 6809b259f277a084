//! What a run still lacks.

use std::ops::Range;

use crate::{Config, Error, Run};

const MAX_RANGES: usize = 10_000;

/// The games of the schedule that are not stored.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Missing {
    /// How many there are.
    pub games: u64,
    /// Ranges that hold all their pair numbers. Past a bound on their number, the last one holds
    /// whole pairs too.
    pub pairs: Vec<Range<u64>>,
}

impl Missing {
    pub(crate) fn all_of(config: &Config) -> Self {
        let mut missing = Self { games: config.games(), pairs: Vec::new() };
        missing.add(0..config.rounds());
        missing
    }

    fn add(&mut self, pairs: Range<u64>) {
        let is_full = self.pairs.len() == MAX_RANGES;
        match self.pairs.last_mut() {
            _ if pairs.is_empty() => {}
            Some(last) if last.end == pairs.start || is_full => last.end = pairs.end,
            _ => self.pairs.push(pairs),
        }
    }
}

impl Run {
    /// The games that are not stored.
    ///
    /// # Errors
    /// If the journal cannot be read.
    pub fn missing(&self) -> Result<Missing, Error> {
        let (config, mut next) = (self.config(), 0);
        let (mut missing, size) =
            (Missing { games: config.games(), pairs: Vec::new() }, config.round_size());
        for round in self.rounds() {
            let round = round?;
            missing.games -= round.entries.len() as u64;
            missing.add(next..round.pair + u64::from((round.entries.len() as u64) < size));
            next = round.pair + 1;
        }
        missing.add(next..config.rounds());
        Ok(missing)
    }
}
