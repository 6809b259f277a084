//! The one stream of finished pairs, in schedule order.
//!
//! Games go in, from the journal or as they are played. Whole pairs come out, to an experiment's
//! rule and to the tables. So a verdict and its stopping point depend neither on the threads nor on
//! where and when the games were played.

use kriegbench_board::Color;
use kriegbench_stats::Meeting;

use super::caveat::caveats_of_stored;
use super::standings::RatingField;
use super::tabulator::{GameResult, Tabulator};
use super::{Caveat, RepeatDetector, Summary, fingerprint};
use crate::config::Schedule;
use crate::error::Error;
use crate::game::Game;
use crate::store::{Entry, ResultIndex, Run};

/// Two games with one seed and the colours swapped.
pub(crate) struct Pair<'a> {
    /// The pair number, from 0.
    pub(crate) number: u64,
    /// Indices into the config's engines, the lower first.
    pub(crate) engines: [usize; 2],
    /// The game in which the first engine has White, and then the other.
    pub(crate) games: [&'a Game; 2],
    /// Whether both games are, move for move, those of an earlier pair of these engines.
    pub(crate) is_repeat: bool,
}

impl Pair<'_> {
    /// The colour of `engine` in each game.
    pub(crate) fn sides_of(&self, engine: usize) -> [Color; 2] {
        let side = if engine == self.engines[0] { Color::White } else { Color::Black };
        [side, !side]
    }

    /// The half points of `engine` in each game.
    pub(crate) fn half_points_of(&self, engine: usize) -> [u8; 2] {
        let sides = self.sides_of(engine);
        [0, 1].map(|game| self.games[game].record.outcome.half_points(sides[game]))
    }
}

/// What an experiment makes of the pairs, and when it has seen enough.
pub(crate) trait StopRule {
    /// Takes in the next pair. Tells whether it counts in the tables.
    fn add(&mut self, pair: &Pair<'_>) -> bool;

    fn has_seen_enough(&self) -> bool;

    /// The detector behind [`Pair::is_repeat`]. A rule that draws conclusions needs the large one.
    fn repeat_detector(&self) -> RepeatDetector {
        RepeatDetector::for_verdict()
    }
}

/// The rule that counts every pair with a number below `end`.
pub(crate) struct AllPairs {
    end: u64,
    is_past_end: bool,
}

impl AllPairs {
    pub(crate) fn new() -> Self {
        Self::before(u64::MAX)
    }

    pub(crate) fn before(end: u64) -> Self {
        Self { end, is_past_end: false }
    }
}

impl StopRule for AllPairs {
    fn add(&mut self, pair: &Pair<'_>) -> bool {
        self.is_past_end = pair.number >= self.end;
        !self.is_past_end
    }

    fn has_seen_enough(&self) -> bool {
        self.is_past_end
    }

    fn repeat_detector(&self) -> RepeatDetector {
        RepeatDetector::for_tables()
    }
}

/// The repeated pairs of one variant.
#[derive(Clone, Copy, Default)]
struct Repeats {
    counted: u64,
    left_out: u64,
}

/// Joins a run's games into pairs, shows those to `rule`, and tabulates the ones that count.
pub(crate) struct PairStream<R> {
    pub(crate) rule: R,
    /// The first game of a pair, which waits for the second.
    waiting: Option<Entry>,
    /// One for each variant.
    tabulators: Vec<Tabulator>,
    /// The pair number of the last pair that counted.
    round: u64,
    counted: ResultIndex,
    detector: RepeatDetector,
    /// One for each variant.
    repeats: Vec<Repeats>,
}

impl<R: StopRule> PairStream<R> {
    pub(crate) fn new(run: &Run, rule: R) -> Self {
        Self {
            detector: rule.repeat_detector(),
            repeats: vec![Repeats::default(); run.config().variants.len()],
            rule,
            waiting: None,
            tabulators: run.config().variants.iter().map(|_| Tabulator::default()).collect(),
            round: 0,
            counted: ResultIndex::default(),
        }
    }

    /// The stream after the stored games of `run`, as far as `rule` wants them.
    pub(crate) fn of_stored(run: &Run, rule: R) -> Result<Self, Error> {
        let mut stream = Self::new(run, rule);
        for entry in run.entries() {
            stream.push(entry?);
            if stream.rule.has_seen_enough() {
                break;
            }
        }
        Ok(stream)
    }

    /// Takes in the next game in schedule order. One whose pair lacks its other game is passed over.
    pub(crate) fn push(&mut self, entry: Entry) {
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
        let [first, second] = slot.pairing;
        let pairing =
            ((slot.variant as u64) << 48) | ((first as u64) << 32) | ((second as u64) << 16);
        let hash = fingerprint(&games[1].record, fingerprint(&games[0].record, pairing));
        let is_repeat = self.detector.is_repeat(hash);
        let pair = Pair { number: games[0].pair, engines: slot.pairing, games, is_repeat };
        if !self.rule.add(&pair) {
            self.repeats[slot.variant].left_out += u64::from(is_repeat);
            return;
        }
        self.repeats[slot.variant].counted += u64::from(is_repeat);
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
    pub(crate) fn finish(self, run: &Run) -> (Summary, R) {
        let config = run.config();
        let schedule = &run.journal.schedule;
        let mut variants = Vec::new();
        for (variant, tabulator) in self.tabulators.into_iter().enumerate() {
            let rounds = || rounds_of(&self.counted, schedule, variant);
            variants.push(tabulator.finish(&RatingField::of_run(config, variant), rounds));
        }
        let mut caveats = caveats_of_stored(run);
        for (tables, repeats) in variants.iter().zip(self.repeats) {
            if repeats.counted > 0 {
                caveats.push(Caveat::RepeatedPairs {
                    variant: tables.variant,
                    repeated: repeats.counted,
                    pairs: tables.games / 2,
                });
            }
            if repeats.left_out > 0 {
                caveats.push(Caveat::RepeatsLeftOut(repeats.left_out));
            }
        }
        let summary = Summary {
            name: config.name.clone(),
            seed: Some(config.seed),
            scheduled_games: schedule.games(),
            is_one_game: run.manifest.is_one_game,
            variants,
            caveats,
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
