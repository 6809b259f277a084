//! The one stream of finished pairs, in schedule order.
//!
//! Games go in, from the journal or as they are played. Whole pairs come out, to an experiment's
//! rule and to the tables. So a verdict and its stopping point depend neither on the threads nor on
//! where and when the games were played.

use kriegbench_board::Color;
use kriegbench_game::{Error, Game};
use kriegbench_stats::Meeting;

use super::standings::{RatingField, meeting};
use super::tabulator::{GameResult, Tabulator};
use super::warning::warnings_of_stored;
use super::{Repeats, Tables, Trial, Trials, Warning};
use crate::config::Schedule;
use crate::store::{Entry, ResultIndex, Run};

/// Two games with one seed and the colours swapped.
pub struct Pair<'a> {
    /// The pair number, from 0.
    pub number: u64,
    /// Indices into the config's engines, the lower first.
    pub engines: [usize; 2],
    /// The game in which the first engine has White, and then the other.
    pub games: [&'a Game; 2],
    /// Whether both games are, move for move, those of an earlier pair of these engines, and not by
    /// chance.
    pub is_repeat: bool,
}

impl Pair<'_> {
    pub fn sides_of(&self, engine: usize) -> [Color; 2] {
        let side = if engine == self.engines[0] { Color::White } else { Color::Black };
        [side, !side]
    }

    pub fn half_points_of(&self, engine: usize) -> [u8; 2] {
        let sides = self.sides_of(engine);
        [0, 1].map(|game| self.games[game].record.outcome.half_points(sides[game]))
    }
}

/// What an experiment makes of the pairs, and when it has seen enough.
pub trait StopRule {
    /// Takes in the next pair. Tells whether it counts in the tables.
    fn add(&mut self, pair: &Pair<'_>) -> bool;

    fn has_seen_enough(&self) -> bool {
        false
    }

    /// The pair number at which it ends, if it counts just what [`AllPairs`] does up to there.
    fn fixed_end(&self) -> Option<u64> {
        None
    }
}

/// The rule that counts every pair with a number below `end`, but for repeats.
pub struct AllPairs {
    end: u64,
    is_past_end: bool,
}

impl Default for AllPairs {
    fn default() -> Self {
        Self::before(u64::MAX)
    }
}

impl AllPairs {
    pub fn before(end: u64) -> Self {
        Self { end, is_past_end: false }
    }
}

impl StopRule for AllPairs {
    fn add(&mut self, pair: &Pair<'_>) -> bool {
        self.is_past_end = pair.number >= self.end;
        !self.is_past_end && !pair.is_repeat
    }

    fn has_seen_enough(&self) -> bool {
        self.is_past_end
    }

    fn fixed_end(&self) -> Option<u64> {
        Some(self.end)
    }
}

/// Joins a run's games into pairs, shows those to `rule`, and tabulates the ones that count.
pub struct PairStream<R> {
    pub rule: R,
    pairs: Trials,
    /// One for each variant.
    tabulators: Vec<Tabulator>,
    /// The pair number of the last pair that counted.
    round: u64,
    counted: ResultIndex,
    /// The repeats that did not count.
    left_out: u64,
}

impl<R: StopRule> PairStream<R> {
    pub fn new(run: &Run, rule: R) -> Self {
        let repeats = match rule.fixed_end() {
            Some(_) => Repeats::for_tables(run),
            None => Repeats::for_verdict(),
        };
        Self {
            rule,
            pairs: Trials::new(2, repeats),
            left_out: 0,
            tabulators: run.config().variants.iter().map(|_| Tabulator::default()).collect(),
            round: 0,
            counted: ResultIndex::default(),
        }
    }

    /// The stream after the stored games of `run`, as far as `rule` wants them.
    pub fn of_stored(run: &Run, rule: R) -> Result<Self, Error> {
        Self::new(run, rule).read(run)
    }

    fn read(mut self, run: &Run) -> Result<Self, Error> {
        for entry in run.entries() {
            self.push(entry?);
            if self.rule.has_seen_enough() {
                break;
            }
        }
        Ok(self)
    }

    /// Takes in the next game in schedule order. One whose pair lacks its other game is passed over.
    pub fn push(&mut self, entry: Entry) {
        let Some(Trial { games: [first, second], is_repeat }) = self.pairs.push(entry) else {
            return;
        };
        let slot = first.slot;
        let entries = [first, second];
        let games = entries.map(|entry| &entry.game);
        let pair = Pair { number: games[0].pair, engines: slot.pairing, games, is_repeat };
        if !self.rule.add(&pair) {
            let is_wanted = self.rule.fixed_end().is_none_or(|end| pair.number < end);
            self.left_out += u64::from(is_repeat && is_wanted);
            return;
        }
        if pair.number != self.round {
            self.round = pair.number;
            for tabulator in &mut self.tabulators {
                tabulator.end_round();
            }
        }
        self.tabulators[slot.variant].add(&entries.map(GameResult::of));
        for entry in entries {
            self.counted.insert(entry.index, entry.game.record.outcome.half_points(Color::White));
        }
    }

    pub fn finish(self, run: &Run) -> (Tables, R) {
        // Pairs that have turned out to be samples after all take another pass.
        if let Some(end) = self.rule.fixed_end()
            && self.pairs.repeats.needs_second_pass()
        {
            let pairs = Trials::new(2, self.pairs.repeats.for_next_pass());
            let fresh = PairStream { pairs, ..PairStream::new(run, AllPairs::before(end)) };
            if let Ok(again) = fresh.read(run) {
                return (again.tabulate(run).0, self.rule);
            }
        }
        self.tabulate(run)
    }

    fn tabulate(self, run: &Run) -> (Tables, R) {
        let config = run.config();
        let schedule = &run.journal.schedule;
        let mut variants = Vec::new();
        for (variant, tabulator) in self.tabulators.into_iter().enumerate() {
            let rounds = || rounds_of(&self.counted, schedule, variant);
            variants.push(tabulator.finish(&RatingField::of_run(config, variant), rounds));
        }
        let mut warnings = warnings_of_stored(run);
        if self.left_out > 0 {
            warnings.push(Warning::RepeatsLeftOut(self.left_out));
        }
        let tables = Tables {
            name: config.name.clone(),
            seed: Some(config.seed),
            scheduled_games: schedule.games(),
            is_one_game: run.manifest.is_one_game,
            counted: Some(self.counted),
            variants,
            warnings,
        };
        (tables, self.rule)
    }
}

/// The counted games of one variant again, round by round.
fn rounds_of<'a>(
    counted: &'a ResultIndex,
    schedule: &'a Schedule,
    variant: usize,
) -> impl Iterator<Item = Vec<Meeting>> + 'a {
    counted.rounds(schedule.round_size()).map(move |round| {
        let games = counted.round(schedule, round.pair).filter(|(slot, _)| slot.variant == variant);
        games.map(|(slot, half_points)| meeting(slot, half_points)).collect()
    })
}
