//! The limits on a player's search, and time controls.

use std::fmt;
use std::time::Duration;

/// Each number in a time control is less than this.
const MAX_SECONDS: f64 = 1e6;

/// The limits that the harness sets. A built-in player's nodes and depth are in its settings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct SearchLimits {
    pub(crate) nodes: Option<u64>,
    pub(crate) depth: Option<u32>,
    pub(crate) move_time: Option<Duration>,
    pub(crate) time_control: Option<TimeControl>,
    /// By how much a player may overstep its time.
    pub(crate) margin: Duration,
}

impl SearchLimits {
    pub(crate) fn is_timed(&self) -> bool {
        self.move_time.is_some() || self.time_control.is_some()
    }

    pub(crate) fn is_unlimited(&self) -> bool {
        !self.is_timed() && self.nodes.is_none() && self.depth.is_none()
    }
}

/// So much time for so many moves, or for the whole game, and an increment for each move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TimeControl {
    pub(crate) moves: Option<u32>,
    pub(crate) time: Duration,
    pub(crate) increment: Duration,
}

impl TimeControl {
    /// Reads `[MOVES/][MINUTES:]SECONDS[+INCREMENT]`, as cutechess-cli and fastchess write it.
    pub(crate) fn read(text: &str) -> Option<Self> {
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
        if let Some(moves) = self.moves {
            write!(f, "{moves}/")?;
        }
        write!(f, "{}+{}", seconds(self.time), seconds(self.increment))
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
        ] {
            assert_eq!(TimeControl::read(text).unwrap().to_string(), expected);
        }
        for text in ["", "0", "-1", "10+", "nan", "1e30", "x/10"] {
            assert_eq!(TimeControl::read(text), None, "{text}");
        }
    }
}
