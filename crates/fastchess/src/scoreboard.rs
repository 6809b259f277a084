//! The running score of two engines, as `match` prints it.

use std::collections::BTreeMap;

use kriegbench_board::Color;
use kriegbench_game::Game;
use kriegbench_stats::{Scores, Sprt, Verdict};
use kriegbench_tournament::analysis::{Fingerprint, PairCounts, Repeats, Results, SequentialTest};

use crate::Match;

/// So many repeats in a row end a test, since no new game is then to be expected.
const MAX_REPEATS_IN_A_ROW: u64 = 100;

/// The first engine's results. Games are counted in schedule order, so a test's verdict and its
/// stopping point do not depend on the threads.
///
/// The test leaves out each pair, or each game where there are no pairs, that repeats an earlier one
/// move for move. All other figures count it.
#[derive(Clone, Debug)]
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
    counts: PairCounts,
    /// The counts without the repeats.
    distinct: PairCounts,
    detector: Repeats,
    repeats: u64,
    repeats_in_a_row: u64,
    sequential_test: Option<SequentialTest>,
    /// The games that wait for an earlier one or for the rest of their pair, by their numbers.
    waiting: BTreeMap<u64, WaitingGame>,
}

#[derive(Clone, Copy, Debug)]
struct WaitingGame {
    half_points: u8,
    fingerprint: Fingerprint,
}

impl Scoreboard {
    /// An empty board for the first engine of `given`.
    pub fn new(given: &Match) -> Self {
        Self {
            results: Results::default(),
            pentanomial: if given.is_pentanomial { Some([0; 5]) } else { None },
            double_draws: 0,
            test: given.sprt.map(|sprt| (sprt, 0.0)),
            first: given.config.engines[0].name.clone(),
            counts: PairCounts::default(),
            distinct: PairCounts::default(),
            detector: Repeats::for_verdict(),
            repeats: 0,
            repeats_in_a_row: 0,
            sequential_test: given.sprt.map(SequentialTest::new),
            waiting: BTreeMap::new(),
        }
    }

    /// Takes in the game with this number, from 1. Tells whether the score has changed.
    pub fn add(&mut self, number: u64, game: &Game) -> bool {
        let side = if game.name(Color::White) == self.first { Color::White } else { Color::Black };
        let half_points = game.record.outcome.half_points(side);
        let fingerprint = Fingerprint::of(&game.record, side == Color::Black);
        self.waiting.insert(number, WaitingGame { half_points, fingerprint });
        let before = self.results;
        while self.verdict().is_none() && !self.has_only_repeats() && self.count_next() {
            self.results = self.counts.results();
            self.pentanomial = self.pentanomial.map(|_| self.counts.pentanomial());
            self.double_draws = self.counts.double_draws();
            if let Some(test) = &mut self.sequential_test {
                test.update(&self.distinct);
                self.test = Some((test.sprt, test.llr));
            }
        }
        self.results != before
    }

    /// Counts the next pair, or the next game where there are no pairs. Tells whether it was there.
    fn count_next(&mut self) -> bool {
        let next = self.results.games() + 1;
        let Some(&first) = self.waiting.get(&next) else { return false };
        let is_repeat;
        if self.pentanomial.is_some() {
            let Some(second) = self.waiting.remove(&(next + 1)) else { return false };
            let half_points = [first.half_points, second.half_points];
            is_repeat =
                self.detector.is_repeat(0, [0, 1], first.fingerprint.and(second.fingerprint));
            self.counts.add_pair(half_points);
            if !is_repeat {
                self.distinct.add_pair(half_points);
            }
        } else {
            is_repeat = self.detector.is_repeat(0, [0, 1], first.fingerprint);
            self.counts.add_game(first.half_points);
            if !is_repeat {
                self.distinct.add_game(first.half_points);
            }
        }
        self.repeats += u64::from(is_repeat);
        self.repeats_in_a_row = if is_repeat { self.repeats_in_a_row + 1 } else { 0 };
        self.waiting.remove(&next);
        true
    }

    /// The pairs or the games that repeat an earlier one.
    pub fn repeats(&self) -> u64 {
        self.repeats
    }

    /// Whether the test has ended without a verdict, because nothing but repeats comes any more.
    pub fn has_only_repeats(&self) -> bool {
        self.test.is_some() && self.repeats_in_a_row >= MAX_REPEATS_IN_A_ROW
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
        match self.sequential_test?.verdict {
            Verdict::Pass => Some(true),
            Verdict::Fail => Some(false),
            Verdict::Undecided => None,
        }
    }
}
