//! Measurements that go with a game but are no part of it: comparisons ignore them, and so do
//! exports unless they are asked for.

use std::fmt::{self, Write};
use std::time::Duration;

use kriegbench_board::Score;
use kriegbench_notation::Gbr;

const BRIER_KEYS: [&str; 2] = ["white_brier", "black_brier"];
const TIME_KEYS: [&str; 2] = ["white_time", "black_time"];

/// A running mean of numbers from 0 to 1, in whole millionths so that it is stored exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Mean {
    millionths: u64,
    count: u64,
}

impl Mean {
    pub(crate) fn count(&mut self, value: f64) {
        self.millionths += (value * 1e6).round() as u64;
        self.count += 1;
    }

    pub(crate) fn value(self) -> Option<f64> {
        (self.count > 0).then(|| self.millionths as f64 / 1e6 / self.count as f64)
    }
}

/// The time that a player took over its turns, its listening included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TurnTimes {
    /// The turns that were timed.
    pub turns: u64,
    /// Their sum.
    pub total: Duration,
    /// The longest of them.
    pub worst: Duration,
}

impl TurnTimes {
    pub(crate) fn of_one(time: Duration) -> Self {
        Self { turns: 1, total: time, worst: time }
    }

    pub(crate) fn add(&mut self, other: Self) {
        *self = Self {
            turns: self.turns + other.turns,
            total: self.total.saturating_add(other.total),
            worst: self.worst.max(other.worst),
        };
    }

    /// The mean time of a turn, if any was timed.
    pub fn mean(&self) -> Option<Duration> {
        (self.turns > 0).then(|| self.total.div_f64(self.turns as f64))
    }
}

/// The annotations that the tables use, White's first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Measured {
    /// The Brier scores of the beliefs at the start of each turn.
    pub(crate) brier: [Mean; 2],
    pub(crate) times: [TurnTimes; 2],
    /// The men that were left in a drawn game.
    pub(crate) material: Option<Gbr>,
}

/// What was measured of one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Note {
    /// How good the mover found its position.
    pub score: Option<Score>,
    /// The plies that it searched.
    pub depth: Option<u32>,
    /// The time that it took, to the millisecond.
    pub time: Duration,
}

/// In the journal these are words of the form `key=value`, or `-` where there is none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Annotations {
    pub(crate) measured: Measured,
    /// `score/depth/milliseconds` for each move after the opening, with commas between them.
    notes: String,
}

impl Annotations {
    pub(crate) fn push(&mut self, note: Note) {
        let text = &mut self.notes;
        text.extend((!text.is_empty()).then_some(','));
        // Writing to a string cannot fail.
        let _ = match note.score {
            Some(Score::Centipawns(lead)) => write!(text, "{lead}/"),
            Some(Score::Mate(moves)) => write!(text, "M{moves}/"),
            None => write!(text, "/"),
        };
        note.depth.iter().for_each(|depth| _ = write!(text, "{depth}"));
        let _ = write!(text, "/{}", note.time.as_millis());
    }

    pub(crate) fn notes(&self) -> impl Iterator<Item = Option<Note>> {
        self.notes.split(',').map(|text| {
            let mut parts = text.split('/');
            let (score, depth, time) = (parts.next()?, parts.next()?, parts.next()?);
            let score = match score.strip_prefix('M') {
                Some(moves) => moves.parse().ok().map(Score::Mate),
                None => score.parse().ok().map(Score::Centipawns),
            };
            Some(Note {
                score,
                depth: depth.parse().ok(),
                time: Duration::from_millis(time.parse().ok()?),
            })
        })
    }

    /// Skips the keys that it does not know, so that later releases can add some.
    pub(crate) fn read(text: &str) -> Option<Self> {
        let mut annotations = Self::default();
        for (key, value) in text.split(' ').filter_map(|word| word.split_once('=')) {
            if let Some(side) = BRIER_KEYS.iter().position(|&known| known == key) {
                let (millionths, count) = value.split_once('/')?;
                annotations.measured.brier[side] =
                    Mean { millionths: millionths.parse().ok()?, count: count.parse().ok()? };
            } else if let Some(side) = TIME_KEYS.iter().position(|&known| known == key) {
                let mut numbers = value.split('/').map(|number| number.parse::<u64>().ok());
                let [total, worst] =
                    [numbers.next()??, numbers.next()??].map(Duration::from_micros);
                annotations.measured.times[side] =
                    TurnTimes { total, worst, turns: numbers.next()??.min(u32::MAX.into()) };
            } else if key == "gbr" {
                annotations.measured.material = Gbr::read(value);
            } else if key == "moves" {
                value.clone_into(&mut annotations.notes);
            }
        }
        Some(annotations)
    }
}

impl fmt::Display for Annotations {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let measured = BRIER_KEYS.iter().zip(self.measured.brier).filter(|entry| entry.1.count > 0);
        let mut words: Vec<String> = measured
            .map(|(key, mean)| format!("{key}={}/{}", mean.millionths, mean.count))
            .collect();
        let timed = TIME_KEYS.iter().zip(self.measured.times).filter(|entry| entry.1.turns > 0);
        words.extend(timed.map(|(key, times)| {
            format!("{key}={}/{}/{}", times.total.as_micros(), times.worst.as_micros(), times.turns)
        }));
        words.extend(self.measured.material.map(|material| format!("gbr={material}")));
        words.extend((!self.notes.is_empty()).then(|| format!("moves={}", self.notes)));
        if words.is_empty() { f.write_str("-") } else { f.write_str(&words.join(" ")) }
    }
}
