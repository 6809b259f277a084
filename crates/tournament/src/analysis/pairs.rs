//! The one stream of finished pairs, in schedule order.
//!
//! Games go in, from the journal or as they are played. Whole pairs come out, to an experiment's
//! rule and to the tables. So a verdict and its stopping point depend neither on the threads nor on
//! where and when the games were played.

use kriegbench_board::Color;
use kriegbench_game::{Error, Game};
use kriegbench_stats::Meeting;

use super::standings::RatingField;
use super::tabulator::{GameResult, Tabulator};
use super::warning::warnings_of_stored;
use super::{Fingerprint, Repeats, Tables, Warning};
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
    /// The colour of `engine` in each game.
    pub fn sides_of(&self, engine: usize) -> [Color; 2] {
        let side = if engine == self.engines[0] { Color::White } else { Color::Black };
        [side, !side]
    }

    /// The half points of `engine` in each game.
    pub fn half_points_of(&self, engine: usize) -> [u8; 2] {
        let sides = self.sides_of(engine);
        [0, 1].map(|game| self.games[game].record.outcome.half_points(sides[game]))
    }
}

/// What an experiment makes of the pairs, and when it has seen enough.
pub trait StopRule {
    /// Takes in the next pair. Tells whether it counts in the tables.
    fn add(&mut self, pair: &Pair<'_>) -> bool;

    fn has_seen_enough(&self) -> bool;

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

impl AllPairs {
    pub fn new() -> Self {
        Self::before(u64::MAX)
    }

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
    /// The first game of a pair, which waits for the second.
    waiting: Option<Entry>,
    /// One for each variant.
    tabulators: Vec<Tabulator>,
    /// The pair number of the last pair that counted.
    round: u64,
    counted: ResultIndex,
    repeats: Repeats,
    /// The repeats that did not count.
    left_out: u64,
}

impl<R: StopRule> PairStream<R> {
    pub fn new(run: &Run, rule: R) -> Self {
        Self {
            repeats: match rule.fixed_end() {
                Some(_) => Repeats::for_tables(run),
                None => Repeats::for_verdict(),
            },
            left_out: 0,
            rule,
            waiting: None,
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
        if !entry.slot.is_swapped {
            self.waiting = Some(entry);
        } else if let Some(first) = self.waiting.take()
            && first.index + 1 == entry.index
        {
            self.add_pair([&first, &entry]);
        }
    }

    fn add_pair(&mut self, entries: [&Entry; 2]) {
        let slot = entries[0].slot;
        let games = entries.map(|entry| &entry.game);
        let fingerprint =
            Fingerprint::of(&games[0].record, false).and(Fingerprint::of(&games[1].record, true));
        let is_repeat = self.repeats.is_repeat(slot.variant, slot.pairing, fingerprint);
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

    /// The tables of the pairs that counted, and the rule.
    pub fn finish(self, run: &Run) -> (Tables, R) {
        // Pairs that have turned out to be samples after all take another pass.
        if let Some(end) = self.rule.fixed_end().filter(|_| self.repeats.was_hasty()) {
            let repeats = self.repeats.again();
            let fresh = PairStream { repeats, ..PairStream::new(run, AllPairs::before(end)) };
            if let Ok(again) = fresh.read(run) {
                return (again.summarise(run).0, self.rule);
            }
        }
        self.summarise(run)
    }

    fn summarise(self, run: &Run) -> (Tables, R) {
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
        let summary = Tables {
            name: config.name.clone(),
            seed: Some(config.seed),
            scheduled_games: schedule.games(),
            is_one_game: run.manifest.is_one_game,
            variants,
            warnings,
        };
        (summary, self.rule)
    }
}

/// The counted games of one variant again, round by round.
fn rounds_of<'a>(
    counted: &'a ResultIndex,
    schedule: &'a Schedule,
    variant: usize,
) -> impl Iterator<Item = Vec<Meeting>> + 'a {
    counted.rounds(schedule.round_size()).map(move |round| {
        let mut meetings = Vec::new();
        for (index, slot) in schedule.round(round.pair) {
            if slot.variant == variant
                && let Some(half_points) = counted.get(index)
            {
                let [white, black] = slot.engines();
                meetings.push(Meeting { white, black, half_points });
            }
        }
        meetings
    })
}
