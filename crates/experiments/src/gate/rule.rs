//! The test itself: it counts pairs until they decide.

use kriegbench_game::Game;
use kriegbench_stats::{Forecast, Lead, Verdict};
use kriegbench_tournament::Config;
use kriegbench_tournament::analysis::departures::Departures;
use kriegbench_tournament::analysis::{Pair, SequentialTest, StopRule};

use super::spec::SprtSpec;
use crate::explain::{EXPLAINING_PAIRS, Explanation};

const MAX_PATH_POINTS: u64 = 400;
const MAX_LOSSES: usize = 3;

/// Where a gate stands.
#[derive(Clone, Debug)]
pub struct Gate {
    /// The engine on trial.
    pub candidate: String,
    /// The engine that it is held to.
    pub baseline: String,
    /// From the candidate's side.
    pub test: SequentialTest,
    /// That of the test, unless an error has taken it back.
    pub verdict: Verdict,
    /// The pairs that count: those from the first up to the verdict or to one that is missing, less
    /// those that repeat an earlier pair.
    pub pairs: u64,
    /// The pairs after which it gives up.
    pub limit: u64,
    /// Whether its time ran out before it was decided.
    pub(super) is_out_of_time: bool,
    /// The pairs after a fail, which only serve to explain it.
    pub(super) further_pairs: u64,
    /// The lower bound, the ratio and the upper bound after so many pairs, at a bounded number of places.
    pub path: Vec<(u64, [f64; 3])>,
    /// Whether every pair was the same game twice.
    pub is_play_identical: bool,
    /// Whether the two run the same program file, or are both built in.
    pub is_same_program: bool,
    /// A game that the candidate lost from each of the first few pairs that it lost.
    pub losses: Vec<Game>,
    /// The pairs that repeated an earlier one move for move, and do not count.
    pub repeated: u64,
    /// The parts of the two external engines whose files were compared, such as `argument 1`.
    pub compared_files: Vec<String>,
    /// What broke, if the gate has no verdict for that reason.
    pub error: Option<String>,
    /// How a failed candidate's play differs.
    pub explanation: Option<Explanation>,
    /// Where the two games of a pair part.
    pub(super) departures: Departures,
    /// The forfeits among the pairs that count and their repeats.
    pub(super) forfeits: u64,
    candidate_index: usize,
    baseline_index: usize,
}

impl Gate {
    pub(super) fn new(spec: &SprtSpec, config: &Config) -> Self {
        let [lower, upper] = spec.sprt.bounds();
        Self {
            candidate: config.engines[spec.candidate].name.clone(),
            baseline: config.engines[spec.baseline].name.clone(),
            verdict: Verdict::Undecided,
            pairs: 0,
            limit: config.pairs,
            is_out_of_time: false,
            further_pairs: 0,
            path: vec![(0, [lower, 0.0, upper])],
            is_play_identical: false,
            is_same_program: false,
            losses: Vec::new(),
            repeated: 0,
            compared_files: Vec::new(),
            error: None,
            explanation: None,
            departures: Departures::default(),
            forfeits: 0,
            candidate_index: spec.candidate,
            baseline_index: spec.baseline,
            test: SequentialTest::new(spec.sprt),
        }
    }

    /// The pairs that count, by the candidate's points: 0, ½, 1, 1½ and 2.
    pub fn pentanomial(&self) -> [u64; 5] {
        self.test.counts.pentanomial()
    }

    /// The candidate's lead, free of the bias that stopping at a verdict gives the plain figures.
    pub fn lead(&self) -> Lead {
        Lead::of_test(&self.test.sprt, &self.pentanomial())
    }

    /// The ratios at which it now fails and passes.
    pub fn bounds(&self) -> [f64; 2] {
        self.test.sprt.bounds_after(&self.pentanomial())
    }

    /// What to expect at a few true leads in and around the bounds.
    pub fn forecasts(&self) -> [Forecast; 5] {
        let [elo0, elo1] = self.test.sprt.elos();
        [-1.0, 0.0, 0.5, 1.0, 2.0].map(|way| self.test.sprt.forecast(elo0 + way * (elo1 - elo0)))
    }

    /// Whether more pairs within its limit could still decide it.
    pub fn lacks_pairs(&self) -> bool {
        self.verdict == Verdict::Undecided && self.seen() < self.limit && !self.only_repeats()
    }

    /// Whether it lacks pairs, and no limit on its time is the reason.
    pub(super) fn is_unfinished(&self) -> bool {
        self.lacks_pairs() && !self.is_out_of_time
    }

    /// How much weaker the candidate could still be, in whole tenths of an Elo.
    pub fn max_loss(&self) -> Option<f64> {
        let loss = self.test.sprt.max_loss(&self.pentanomial()).filter(|_| self.error.is_none())?;
        Some((10.0 * loss - 1e-3).ceil().abs() / 10.0)
    }

    /// The pairs that a verdict would still take on average. Before any, the two are taken to be as strong
    /// as passes.
    pub(super) fn pairs_to_go(&self) -> u64 {
        let sprt = &self.test.sprt;
        match self.pairs {
            0 => sprt.forecast(sprt.elos()[1]).pairs.ceil() as u64,
            _ => sprt.pairs_to_go(&self.pentanomial()),
        }
    }

    /// The games that it will still play on average.
    pub(super) fn expected_games(&self) -> u64 {
        2 * if self.lacks_pairs() {
            self.pairs_to_go().min(self.limit - self.seen())
        } else {
            self.pairs_to_explain()
        }
    }

    /// A gross loss fails within a few games, which cannot show its cause. This is what it then still lacks.
    fn pairs_to_explain(&self) -> u64 {
        let is_wanted = self.verdict == Verdict::Fail && !self.is_play_identical;
        EXPLAINING_PAIRS.min(self.limit).saturating_sub(self.explained()) * u64::from(is_wanted)
    }

    /// The pairs by which its play is compared.
    pub(super) fn explained(&self) -> u64 {
        self.seen() + self.further_pairs
    }

    /// The pairs that it has looked at, counted or not.
    pub fn seen(&self) -> u64 {
        self.pairs + self.repeated
    }

    /// Whether it has given up because the engines play nothing new.
    pub(crate) fn only_repeats(&self) -> bool {
        let is_mostly_repeats = self.seen() == self.limit && self.repeated > self.pairs;
        self.verdict == Verdict::Undecided && (self.test.has_only_repeats() || is_mostly_repeats)
    }

    /// The verdict, with `fallback` in the place of one that the limit left undecided. Missing or
    /// repeated pairs are no reason to wave a candidate through.
    pub(crate) fn verdict_or(&self, fallback: Option<Verdict>) -> Verdict {
        match fallback {
            Some(Verdict::Pass) if self.only_repeats() => self.verdict,
            Some(fallback) if self.verdict == Verdict::Undecided && !self.is_unfinished() => {
                fallback
            }
            _ => self.verdict,
        }
    }

    /// The candidate and the baseline, as indices into the config's engines.
    pub(crate) fn engines(&self) -> [usize; 2] {
        [self.candidate_index, self.baseline_index]
    }

    fn count(&mut self, pair: &Pair<'_>) {
        let [first, second] = pair.games.map(|game| &game.record);
        self.is_play_identical =
            (self.pairs == 0 || self.is_play_identical) && first.digest() == second.digest();
        let half_points = pair.half_points_of(self.candidate_index);
        if half_points[0] + half_points[1] < 2 && self.losses.len() < MAX_LOSSES {
            let lost = if half_points[0] == 0 { pair.games[0] } else { pair.games[1] };
            self.losses.push(lost.clone());
        }

        self.pairs += 1;
        self.verdict = self.test.verdict;
        self.extend_path();
    }

    /// Thins the path out as it grows, and always keeps its latest point.
    fn extend_path(&mut self) {
        let stride = (self.pairs / MAX_PATH_POINTS + 1).next_power_of_two();
        self.path.retain(|(pairs, _)| pairs.is_multiple_of(stride));
        let [lower, upper] = self.bounds();
        self.path.push((self.pairs, [lower, self.test.llr, upper]));
    }
}

impl StopRule for Gate {
    /// Only an unbroken sequence of pairs counts, or else the gaps could choose the verdict.
    fn add(&mut self, pair: &Pair<'_>) -> bool {
        let is_own = pair.engines.contains(&self.candidate_index)
            && pair.engines.contains(&self.baseline_index);
        if !is_own || pair.number != self.explained() {
            return false;
        }
        if !self.lacks_pairs() {
            self.further_pairs += u64::from(self.pairs_to_explain() > 0);
            return false;
        }
        for game in pair.games {
            self.forfeits += u64::from(game.record.outcome.ending.is_forfeit());
        }
        self.test.add(&pair.half_points_of(self.candidate_index), pair.is_repeat);
        if pair.is_repeat {
            self.repeated += 1;
            return false;
        }
        self.count(pair);
        true
    }

    fn has_seen_enough(&self) -> bool {
        (self.verdict != Verdict::Undecided && self.pairs_to_explain() == 0) || self.only_repeats()
    }
}
