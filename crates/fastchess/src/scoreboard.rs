//! The running score of a match.

use std::collections::BTreeMap;

use kriegbench_stats::Verdict;
use kriegbench_tournament::analysis::tabulator::GameResult;
use kriegbench_tournament::analysis::{PairCounts, Repeats, SequentialTest, Trials};
use kriegbench_tournament::store::Entry;

use crate::Match;

/// The score counts every trial, which is a pair or else a game. The test leaves out the repeats.
pub(crate) struct Scoreboard {
    stream: Trials,
    /// The index of the game that must come next.
    next_index: u64,
    /// From the side of each pairing's first engine.
    pairings: BTreeMap<[usize; 2], PairCounts>,
    pub(crate) trials: u64,
    /// The trials that repeat an earlier one move for move.
    pub(crate) repeats: u64,
    pub(crate) test: Option<SequentialTest>,
}

impl Scoreboard {
    pub(crate) fn new(given: &Match) -> Self {
        Self {
            stream: Trials::new(if given.is_pentanomial { 2 } else { 1 }, Repeats::for_verdict()),
            next_index: 0,
            pairings: BTreeMap::new(),
            trials: 0,
            repeats: 0,
            test: given.sprt.map(SequentialTest::new),
        }
    }

    /// Takes in the next stored game. Tells whether the score has changed.
    pub(crate) fn add(&mut self, entry: &Entry) -> bool {
        // An interruption may leave a gap, which could choose the verdict.
        if entry.index != self.next_index {
            return false;
        }
        self.next_index += 1;
        let Some(trial) = self.stream.push(entry.clone()) else { return false };
        let half_points: Vec<u8> =
            trial.games.iter().map(|game| GameResult::of(game).half_points_of_first()).collect();
        self.pairings.entry(entry.slot.pairing).or_default().add(&half_points);
        self.trials += 1;
        self.repeats += u64::from(trial.is_repeat);
        if let Some(test) = &mut self.test {
            test.add(&half_points, trial.is_repeat);
        }
        true
    }

    pub(crate) fn has_test_ended(&self) -> bool {
        self.test.is_some_and(|test| test.verdict != Verdict::Undecided || test.has_only_repeats())
    }

    pub(crate) fn of_pairing(&self, pairing: [usize; 2]) -> PairCounts {
        self.pairings.get(&pairing).copied().unwrap_or_default()
    }

    /// The counts of each of so many `engines`, against all its opponents together.
    pub(crate) fn of_engines(&self, engines: usize) -> Vec<PairCounts> {
        let mut totals = vec![PairCounts::default(); engines];
        for (&[first, second], counts) in &self.pairings {
            totals[first].merge(counts);
            totals[second].merge(&counts.reversed());
        }
        totals
    }
}
