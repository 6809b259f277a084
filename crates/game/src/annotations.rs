//! Measurements that go with a game but are no part of it: comparisons ignore them, and so do
//! exports unless they are asked for.

use std::fmt::{self, Write};
use std::time::Duration;

use kriegbench_board::{DrawRules, Score};
use kriegbench_notation::Gbr;

const BRIER_KEYS: [&str; 2] = ["white_brier", "black_brier"];
const PHASE_BRIER_KEYS: [&str; 2] = ["white_phase_brier", "black_phase_brier"];
const WORST_BRIER_KEYS: [&str; 2] = ["white_worst_brier", "black_worst_brier"];
const TIME_KEYS: [&str; 2] = ["white_time", "black_time"];

/// A running mean of numbers from 0 to 1, in whole millionths so that it is stored exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mean {
    millionths: u64,
    count: u64,
}

impl Mean {
    pub fn count(&mut self, value: f64) {
        self.millionths += (value * 1e6).round() as u64;
        self.count += 1;
    }

    pub fn value(self) -> Option<f64> {
        if self.count == 0 {
            return None;
        }
        Some(self.millionths as f64 / 1e6 / self.count as f64)
    }

    pub fn values(self) -> u64 {
        self.count
    }

    /// Reads `millionths/count`.
    fn read(text: &str) -> Option<Self> {
        let (millionths, count) = text.split_once('/')?;
        Some(Self { millionths: millionths.parse().ok()?, count: count.parse().ok()? })
    }
}

impl fmt::Display for Mean {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.millionths, self.count)
    }
}

/// One side's Brier scores in one phase.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PhaseBrier {
    pub mean: Mean,
    /// The highest, in millionths, and the first ply that had it. That is 0 where it is not known.
    worst: [u64; 2],
}

impl PhaseBrier {
    pub(crate) fn count(&mut self, score: f64, ply: u64) {
        self.mean.count(score);
        let millionths = (score * 1e6).round() as u64;
        if millionths > self.worst[0] {
            self.worst = [millionths, ply];
        }
    }

    /// The highest score, and the ply before which the player had it.
    pub fn worst(self) -> Option<(f64, u64)> {
        let [millionths, ply] = self.worst;
        (ply > 0).then(|| (millionths as f64 / 1e6, ply))
    }
}

/// The time that a player took over its turns, its listening included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TurnTimes {
    pub turns: u64,
    pub total: Duration,
    pub worst: Duration,
    /// The CPU time of those turns for which it is known, and their number.
    cpu: Duration,
    cpu_turns: u64,
}

impl TurnTimes {
    pub(crate) fn of_one(time: Duration) -> Self {
        Self { turns: 1, total: time, worst: time, ..Self::default() }
    }

    /// The same turns, which took this much CPU time together. All times are cut to what the journal
    /// keeps, so that a run reads back as it was played.
    pub(crate) fn with_cpu(self, cpu: Option<Duration>) -> Self {
        let cut = |time: Duration| Duration::from_micros(time.as_micros() as u64);
        let times = Self { total: cut(self.total), worst: cut(self.worst), ..self };
        cpu.map_or(times, |cpu| Self { cpu: cut(cpu), cpu_turns: self.turns, ..times })
    }

    pub fn add(&mut self, other: Self) {
        self.turns += other.turns;
        self.total = self.total.saturating_add(other.total);
        self.worst = self.worst.max(other.worst);
        self.cpu = self.cpu.saturating_add(other.cpu);
        self.cpu_turns += other.cpu_turns;
    }

    pub fn mean(&self) -> Option<Duration> {
        if self.turns == 0 {
            return None;
        }
        Some(self.total.div_f64(self.turns as f64))
    }

    pub fn mean_cpu(&self) -> Option<Duration> {
        if self.cpu_turns == 0 {
            return None;
        }
        Some(self.cpu.div_f64(self.cpu_turns as f64))
    }

    /// What a turn costs: its CPU time, or else its time.
    pub fn cost(&self) -> Option<Duration> {
        self.mean_cpu().or(self.mean())
    }

    /// Reads `total/worst/turns`, and `/cpu` if that follows, with the times in microseconds.
    fn read(text: &str) -> Option<Self> {
        let mut numbers = text.split('/');
        let mut next_number = || numbers.next()?.parse::<u64>().ok();
        let total = Duration::from_micros(next_number()?);
        let worst = Duration::from_micros(next_number()?);
        // The cap keeps the sum over a run's games from overflowing.
        let turns = next_number()?.min(u32::MAX.into());
        let cpu = next_number().map(Duration::from_micros);
        Some(Self { turns, total, worst, ..Self::default() }.with_cpu(cpu))
    }
}

/// The annotations that the tables use, White's first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Measured {
    /// The Brier scores of the beliefs at the start of each turn.
    pub brier: [Mean; 2],
    pub times: [TurnTimes; 2],
    /// The men that were left in a drawn game.
    pub material: Option<Gbr>,
}

/// What was measured of one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Note {
    /// How good the mover found its position.
    pub score: Option<Score>,
    /// The plies that it searched.
    pub depth: Option<u32>,
    /// The time that it took, to the millisecond.
    pub time: Duration,
}

impl Note {
    /// Writes `score/depth/milliseconds`, with nothing in place of what is unknown.
    fn write(self, text: &mut String) -> fmt::Result {
        match self.score {
            Some(Score::Centipawns(centipawns)) => write!(text, "{centipawns}")?,
            Some(Score::Mate(moves)) => write!(text, "M{moves}")?,
            None => {}
        }
        text.push('/');
        if let Some(depth) = self.depth {
            write!(text, "{depth}")?;
        }
        write!(text, "/{}", self.time.as_millis())
    }

    fn read(text: &str) -> Option<Self> {
        let mut parts = text.split('/');
        let score = parts.next()?;
        let score = match score.strip_prefix('M') {
            Some(moves) => moves.parse().ok().map(Score::Mate),
            None => score.parse().ok().map(Score::Centipawns),
        };
        let depth = parts.next()?.parse().ok();
        let time = Duration::from_millis(parts.next()?.parse().ok()?);
        Some(Self { score, depth, time })
    }
}

/// What an imported game needs besides its moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImportNote {
    /// Draw rules under which it ends where it did, and no sooner.
    pub draws: DrawRules,
    /// Without a result, it is stored as a draw and counts in no table.
    pub has_result: bool,
    pub has_seed: bool,
}

impl ImportNote {
    /// Reads `reversible/repetition/maxplies/result/seed`, with 1 for true and 0 for false.
    fn read(text: &str) -> Option<Self> {
        let mut numbers = text.split('/');
        let mut next_number = || numbers.next()?.parse::<u32>().ok();
        let draws = DrawRules {
            reversible_plies: next_number()?,
            repetition: next_number()? == 1,
            max_plies: next_number()?,
        };
        Some(Self { draws, has_result: next_number()? == 1, has_seed: next_number()? == 1 })
    }
}

impl fmt::Display for ImportNote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let DrawRules { reversible_plies, repetition, max_plies } = self.draws;
        let [repetition, result, seed] = [repetition, self.has_result, self.has_seed].map(u8::from);
        write!(f, "{reversible_plies}/{repetition}/{max_plies}/{result}/{seed}")
    }
}

/// In the journal these are words of the form `key=value`, or `-` where there is none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Annotations {
    pub measured: Measured,
    /// Each side's Brier scores in each phase. An external engine's are kept if it gives beliefs.
    pub phase_brier: [[PhaseBrier; 3]; 2],
    pub import: Option<ImportNote>,
    pub is_by_tablebase: bool,
    /// How many of its opponent's first moves the test driver made for it.
    pub led_moves: u32,
    /// The first ply at which the test driver's opponent gave no chance to a man that was certain.
    pub refuted_belief: Option<u64>,
    /// When a game of a match began and ended, in seconds since 1970.
    pub dates: Option<[i64; 2]>,
    /// `score/depth/milliseconds` for each move after the opening, with commas between them.
    notes: String,
}

impl Annotations {
    /// Adds the note of the next move.
    pub fn push(&mut self, note: Note) {
        if !self.notes.is_empty() {
            self.notes.push(',');
        }
        // Writing to a string cannot fail.
        let _ = note.write(&mut self.notes);
    }

    /// The notes of the moves after the opening, with `None` for one that cannot be read.
    pub fn notes(&self) -> impl Iterator<Item = Option<Note>> {
        self.notes.split(',').map(Note::read)
    }

    /// Skips the keys that it does not know, so that later releases can add some.
    pub fn read(text: &str) -> Option<Self> {
        let mut annotations = Self::default();
        let Self {
            measured,
            phase_brier,
            import,
            is_by_tablebase,
            led_moves,
            refuted_belief,
            dates,
            notes,
        } = &mut annotations;
        for (key, value) in text.split(' ').filter_map(|word| word.split_once('=')) {
            if let Some(side) = BRIER_KEYS.iter().position(|&known| known == key) {
                measured.brier[side] = Mean::read(value)?;
            } else if let Some(side) = TIME_KEYS.iter().position(|&known| known == key) {
                measured.times[side] = TurnTimes::read(value)?;
            } else if let Some(side) = PHASE_BRIER_KEYS.iter().position(|&known| known == key) {
                for (phase, text) in phase_brier[side].iter_mut().zip(value.split(',')) {
                    phase.mean = Mean::read(text)?;
                }
            } else if let Some(side) = WORST_BRIER_KEYS.iter().position(|&known| known == key) {
                for (phase, text) in phase_brier[side].iter_mut().zip(value.split(',')) {
                    let (millionths, ply) = text.split_once('/')?;
                    phase.worst = [millionths.parse().ok()?, ply.parse().ok()?];
                }
            } else if key == "gbr" {
                measured.material = Gbr::read(value);
            } else if key == "import" {
                *import = Some(ImportNote::read(value)?);
            } else if key == "tablebase" {
                *is_by_tablebase = true;
            } else if key == "led" {
                *led_moves = value.parse().ok()?;
            } else if key == "refuted" {
                *refuted_belief = Some(value.parse().ok()?);
            } else if key == "dates" {
                let (start, end) = value.split_once('/')?;
                *dates = Some([start.parse().ok()?, end.parse().ok()?]);
            } else if key == "moves" {
                *notes = value.to_owned();
            }
        }
        Some(annotations)
    }
}

impl fmt::Display for Annotations {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut is_empty = true;
        let mut write_word = |key: &str, value: fmt::Arguments<'_>| {
            if !is_empty {
                f.write_char(' ')?;
            }
            is_empty = false;
            write!(f, "{key}={value}")
        };
        for (key, mean) in BRIER_KEYS.into_iter().zip(self.measured.brier) {
            if mean.count > 0 {
                write_word(key, format_args!("{mean}"))?;
            }
        }
        for (side, phases) in self.phase_brier.into_iter().enumerate() {
            if phases.iter().any(|phase| phase.mean.count > 0) {
                let [opening, middlegame, endgame] = phases.map(|phase| phase.mean);
                write_word(
                    PHASE_BRIER_KEYS[side],
                    format_args!("{opening},{middlegame},{endgame}"),
                )?;
            }
            if phases.iter().any(|phase| phase.worst().is_some()) {
                let worst =
                    phases.map(|PhaseBrier { worst: [score, ply], .. }| format!("{score}/{ply}"));
                write_word(WORST_BRIER_KEYS[side], format_args!("{}", worst.join(",")))?;
            }
        }
        for (key, times) in TIME_KEYS.into_iter().zip(self.measured.times) {
            if times.turns > 0 {
                let total = times.total.as_micros();
                let worst = times.worst.as_micros();
                let turns = times.turns;
                if times.cpu_turns > 0 {
                    let cpu = times.cpu.as_micros();
                    write_word(key, format_args!("{total}/{worst}/{turns}/{cpu}"))?;
                } else {
                    write_word(key, format_args!("{total}/{worst}/{turns}"))?;
                }
            }
        }
        if let Some(material) = self.measured.material {
            write_word("gbr", format_args!("{material}"))?;
        }
        if let Some(note) = self.import {
            write_word("import", format_args!("{note}"))?;
        }
        if self.is_by_tablebase {
            write_word("tablebase", format_args!("1"))?;
        }
        if self.led_moves > 0 {
            write_word("led", format_args!("{}", self.led_moves))?;
        }
        if let Some(ply) = self.refuted_belief {
            write_word("refuted", format_args!("{ply}"))?;
        }
        if let Some([start, end]) = self.dates {
            write_word("dates", format_args!("{start}/{end}"))?;
        }
        if !self.notes.is_empty() {
            write_word("moves", format_args!("{}", self.notes))?;
        }
        if is_empty {
            f.write_char('-')?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn annotations_are_written_as_they_were_read() {
        for text in [
            "-",
            "tablebase=1 led=4 refuted=41 dates=1798000000/1798000004",
            "gbr=0300.10 import=100/0/1000/1/0",
            "black_brier=250000/2 black_phase_brier=250000/2,0/0,0/0 moves=//0",
            "white_phase_brier=9/2,0/0,0/0 white_worst_brier=7/5,0/0,0/0",
            "white_brier=1/1 black_brier=2/3 white_time=30/20/2 black_time=5/5/1/4 gbr=4888.88 \
             moves=-15/3/20,M2//7",
        ] {
            assert_eq!(Annotations::read(text).unwrap().to_string(), text);
        }
        assert_eq!(Annotations::read("later=1 gbr=0300.10").unwrap().to_string(), "gbr=0300.10");
        assert_eq!(Annotations::read("white_time=30/20"), None);
    }
}
