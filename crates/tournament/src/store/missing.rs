//! What a run still lacks.

use std::ops::Range;

use kriegbench_game::Error;

use super::{ResultIndex, Run};
use crate::config::Schedule;

const MAX_RANGES: usize = 10_000;

/// The games of the schedule that are not stored.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Missing {
    pub games: u64,
    /// Ranges that hold all their pair numbers. Past a bound on their number, the last one holds
    /// whole pairs too.
    pub pairs: Vec<Range<u64>>,
}

impl Missing {
    pub fn of(schedule: &Schedule, stored: &ResultIndex) -> Self {
        let mut missing = Self { games: schedule.games() - stored.games(), pairs: Vec::new() };
        let mut next = 0;
        for round in stored.rounds(schedule.round_size()) {
            if round.games == schedule.round_size() {
                missing.add(next..round.pair);
                next = round.pair + 1;
            }
        }
        missing.add(next..schedule.rounds());
        missing
    }

    /// Adds whole `rounds` of `round_size` games, which come after all the others.
    pub fn extend(&mut self, rounds: Range<u64>, round_size: u64) {
        self.games += rounds.end.saturating_sub(rounds.start) * round_size;
        self.add(rounds);
    }

    fn add(&mut self, pairs: Range<u64>) {
        if pairs.is_empty() {
            return;
        }
        let is_full = self.pairs.len() == MAX_RANGES;
        match self.pairs.last_mut() {
            Some(last) if last.end == pairs.start || is_full => last.end = pairs.end,
            _ => self.pairs.push(pairs),
        }
    }
}

impl Run {
    pub fn missing(&self) -> Result<Missing, Error> {
        self.journal.check_schedule()?;
        Ok(Missing::of(&self.journal.schedule, &self.journal.results))
    }
}
