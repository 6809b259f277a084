//! The running score of two engines, as `match` prints it.

use std::collections::BTreeMap;

use kriegbench_board::Color;
use kriegbench_stats::{Scores, Sprt, Verdict};

use crate::{Game, Match, Results};

/// The first engine's results. Games are counted in schedule order, so a test's verdict and its
/// stopping point do not depend on the threads.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scoreboard {
    /// The results of the games that count.
    pub results: Results,
    /// The pairs that scored 0, ½, 1, 1½ and 2 points, if results are counted in pairs.
    pub pentanomial: Option<[u64; 5]>,
    /// Of the pairs that scored 1, those that were two draws.
    pub double_draws: u64,
    /// The test, and its log-likelihood ratio.
    pub test: Option<(Sprt, f64)>,
    first: String,
    /// The half points of the games that wait for an earlier one, by their numbers.
    early: BTreeMap<u64, u8>,
}

impl Scoreboard {
    /// An empty board for the first engine of `given`.
    pub fn new(given: &Match) -> Self {
        Self {
            results: Results::default(),
            pentanomial: given.is_pentanomial.then_some([0; 5]),
            double_draws: 0,
            test: given.sprt.map(|sprt| (sprt, 0.0)),
            first: given.config.engines[0].name.clone(),
            early: BTreeMap::new(),
        }
    }

    /// Takes in the game with this number, from 1. Tells whether the score has changed.
    pub fn add(&mut self, number: u64, game: &Game) -> bool {
        let side = if game.names[0] == self.first { Color::White } else { Color::Black };
        self.early.insert(number, game.record.outcome.half_points(side));
        let (before, size) = (self.results.games(), 1 + u64::from(self.pentanomial.is_some()));
        while self.verdict().is_none() {
            let numbers = self.results.games() + 1..=self.results.games() + size;
            if !numbers.clone().all(|number| self.early.contains_key(&number)) {
                break;
            }
            let trial: Vec<u8> = numbers.filter_map(|number| self.early.remove(&number)).collect();
            trial.iter().for_each(|&half_points| self.results.count(half_points));
            self.double_draws += u64::from(trial == [1, 1]);
            self.pentanomial
                .iter_mut()
                .for_each(|pairs| pairs[usize::from(trial[0] + trial[1])] += 1);
            self.test = self.test.map(|(sprt, _)| (sprt, sprt.llr(&self.counts())));
        }
        self.results.games() > before
    }

    /// The pairs or the games, worst outcome first.
    pub fn counts(&self) -> Vec<u64> {
        let Results { wins, draws, losses } = self.results;
        self.pentanomial.map_or(vec![losses, draws, wins], Vec::from)
    }

    /// The counts, for statistics.
    pub fn scores(&self) -> Scores {
        Scores::from_counts(&self.counts())
    }

    /// Once the test has ended, whether it accepted `elo1`.
    pub fn verdict(&self) -> Option<bool> {
        let (sprt, llr) = self.test?;
        Some(sprt.verdict(llr))
            .filter(|&verdict| verdict != Verdict::Undecided)
            .map(|verdict| verdict == Verdict::Pass)
    }
}
