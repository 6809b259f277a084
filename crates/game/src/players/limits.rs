//! The limits on a player's search, and time controls.

use std::fmt;
use std::time::Duration;

/// Each number in a time control is less than this.
const MAX_SECONDS: f64 = 1e6;
const MAX_PERIODS: usize = 4;
/// Before a colon, a larger number is the seconds of a period.
const MAX_MINUTES: u64 = 300;

/// The limits that the harness sets. A built-in player's nodes and depth are in its settings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SearchLimits {
    pub nodes: Option<u64>,
    pub depth: Option<u32>,
    pub move_time: Option<Duration>,
    pub time_control: Option<TimeControl>,
    /// By how much a player may overstep its time.
    pub margin: Duration,
}

impl SearchLimits {
    pub fn is_timed(&self) -> bool {
        self.move_time.is_some() || self.time_control.is_some()
    }

    pub fn is_unlimited(&self) -> bool {
        !self.is_timed() && self.nodes.is_none() && self.depth.is_none()
    }
}

/// So much time for so many moves, or for the rest of the game, and an increment for each move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    pub moves: Option<u32>,
    pub time: Duration,
    pub increment: Duration,
}

impl Period {
    /// Reads `[MOVES/][MINUTES:]SECONDS[+INCREMENT]`, as cutechess-cli and fastchess write it.
    fn read(text: &str) -> Option<Self> {
        let (moves, rest) = match text.split_once('/') {
            Some(("inf" | "infinite", rest)) => (0, rest),
            Some((moves, rest)) => (moves.trim().parse().ok()?, rest),
            None => (0, text),
        };
        let (time, increment) = rest.split_once('+').unwrap_or((rest, "0"));
        let (minutes, seconds) = time.split_once(':').unwrap_or(("0", time));
        let time = read_seconds(minutes)? * 60 + read_seconds(seconds)?;
        let increment = read_seconds(increment)?;
        if time.is_zero() && increment.is_zero() {
            return None;
        }
        Some(Self { moves: if moves > 0 { Some(moves) } else { None }, time, increment })
    }
}

/// Periods that follow each other. If the last has a number of moves, it comes again and again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeControl {
    /// The last one fills the places that are left.
    periods: [Period; MAX_PERIODS],
    count: usize,
}

impl TimeControl {
    /// Reads periods with colons between them, as in PGN.
    pub fn read(text: &str) -> Option<Self> {
        let mut periods = Vec::new();
        let mut pieces = text.split(':').peekable();
        while let Some(piece) = pieces.next() {
            periods.push(match pieces.next_if(|next| are_minutes_and_seconds(piece, next)) {
                Some(seconds) => Period::read(&format!("{piece}:{seconds}"))?,
                None => Period::read(piece)?,
            });
        }
        let count = periods.len();
        let (&last, earlier) = periods.split_last()?;
        if count > MAX_PERIODS || earlier.iter().any(|period| period.moves.is_none()) {
            return None;
        }
        periods.resize(MAX_PERIODS, last);
        Some(Self { periods: periods.try_into().ok()?, count })
    }

    /// The period that follows so many others.
    pub fn period(&self, index: usize) -> Period {
        self.periods[index.min(MAX_PERIODS - 1)]
    }

    /// The value of the tag `TimeControl`, which has no minutes and so needs no `+0`.
    pub fn to_pgn(self) -> String {
        self.to_string().replace("+0:", ":").trim_end_matches("+0").to_owned()
    }
}

/// Whether the colon between two pieces is that of `40/1:30`, and not that of `40/7200:3600`.
fn are_minutes_and_seconds(before: &str, after: &str) -> bool {
    if before.contains('+') || after.contains('/') {
        return false;
    }
    // A period that another can follow has moves and time.
    let Some(Period { moves: Some(_), time, .. }) = Period::read(before) else { return true };
    let seconds = after.split('+').next().and_then(read_seconds);
    time.as_secs() <= MAX_MINUTES && seconds.is_some_and(|seconds| seconds.as_secs() < 60)
}

/// Reads a number of seconds, and rounds it to the millisecond.
fn read_seconds(text: &str) -> Option<Duration> {
    let seconds: f64 = text.trim().trim_end_matches('s').parse().ok()?;
    if !(0.0..MAX_SECONDS).contains(&seconds) {
        return None;
    }
    Some(Duration::from_millis((seconds * 1000.0).round() as u64))
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = |time: Duration| time.as_millis() as f64 / 1000.0;
        for (index, period) in self.periods[..self.count].iter().enumerate() {
            if index > 0 {
                f.write_str(":")?;
            }
            if let Some(moves) = period.moves {
                write!(f, "{moves}/")?;
            }
            write!(f, "{}+{}", seconds(period.time), seconds(period.increment))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_controls_are_read_as_other_runners_write_them() {
        for (text, expected) in [
            ("10+0.1", "10+0.1"),
            ("40/1:30", "40/90+0"),
            ("0+2", "0+2"),
            ("inf/10+0.1", "10+0.1"),
            ("0.05s+0.001s", "0.05+0.001"),
            ("2:90", "210+0"),
            ("40/120:00+1", "40/7200+1"),
            ("40/7200:3600", "40/7200+0:3600+0"),
            ("40/900:30", "40/900+0:30+0"),
            ("40/60+0:30", "40/60+0:30+0"),
            ("40/5400+30:1800+30", "40/5400+30:1800+30"),
            ("40/7200:20/3600:900+30", "40/7200+0:20/3600+0:900+30"),
            ("40/2:00:20/1:00:0:30", "40/120+0:20/60+0:30+0"),
        ] {
            assert_eq!(TimeControl::read(text).unwrap().to_string(), expected);
            assert_eq!(TimeControl::read(expected), TimeControl::read(text));
        }
        for text in [
            "",
            "0",
            "-1",
            "10+",
            "nan",
            "1e30",
            "x/10",
            "60+1:30",
            "40/60:",
            "1:30:00",
            "1/1:1/1:1/1:1/1:1/1",
        ] {
            assert_eq!(TimeControl::read(text), None, "{text}");
        }
    }
}
