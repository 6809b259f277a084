//! An engine of a tournament: who plays, and at what pace.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use kriegbench_engine::{Kind, Settings};
use kriegbench_external::Program;

use super::{CustomSlot, Variant};

/// An engine of a tournament.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Entrant {
    /// Its name, which is the user's text and has no control characters.
    pub name: String,
    /// The variants that it plays. `None` for all.
    pub variants: Option<Vec<Variant>>,
    pub(crate) player: PlayerKind,
    pub(crate) limits: SearchLimits,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum PlayerKind {
    Builtin(Settings),
    External(Box<External>),
    Custom(CustomSlot),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct External {
    pub(crate) program: Program,
    /// Free text for the record.
    pub(crate) revision: Option<String>,
    /// More files on which its play depends.
    pub(crate) inputs: Vec<PathBuf>,
}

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

impl Entrant {
    /// Whether a person plays.
    pub fn is_human(&self) -> bool {
        matches!(&self.player, PlayerKind::Custom(seat) if seat.is_human)
    }

    pub(crate) fn is_built_in(&self) -> bool {
        matches!(self.player, PlayerKind::Builtin(_))
    }

    pub(crate) fn plays(&self, variant: Variant) -> bool {
        self.variants.as_ref().is_none_or(|variants| variants.contains(&variant))
    }

    pub(crate) fn external(&self) -> Option<&External> {
        match &self.player {
            PlayerKind::Builtin(_) | PlayerKind::Custom(_) => None,
            PlayerKind::External(external) => Some(external),
        }
    }

    /// The particles and the probe fee of the built-in engine, where no other setting weakens it.
    pub(crate) fn grid_place(&self) -> Option<(u32, u32)> {
        let PlayerKind::Builtin(settings) = &self.player else { return None };
        let is_plain =
            settings.kind == Kind::Builtin && !settings.deaf && settings.blunder_rate == 0.0;
        is_plain.then_some((settings.particles, settings.probe_fee))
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
        let seconds = |text: &str| {
            let seconds = text
                .trim()
                .trim_end_matches('s')
                .parse::<f64>()
                .ok()
                .filter(|seconds| (0.0..1e6).contains(seconds))?;
            Some(Duration::from_millis((seconds * 1000.0).round() as u64))
        };
        let (moves, rest) =
            text.split_once('/').map_or((None, text), |(moves, rest)| (Some(moves), rest));
        let (time, increment) = rest.split_once('+').unwrap_or((rest, "0"));
        let (minutes, time) = time.split_once(':').unwrap_or(("0", time));
        let moves =
            moves.map(|moves| moves.trim().parse()).transpose().ok()?.filter(|&moves| moves > 0);
        let control = Self {
            moves,
            time: seconds(minutes)? * 60 + seconds(time)?,
            increment: seconds(increment)?,
        };
        (!(control.time + control.increment).is_zero()).then_some(control)
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = |time: Duration| time.as_millis() as f64 / 1000.0;
        let moves = self.moves.map(|moves| format!("{moves}/")).unwrap_or_default();
        write!(f, "{moves}{}+{}", seconds(self.time), seconds(self.increment))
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
            ("0.05s+0.001s", "0.05+0.001"),
        ] {
            assert_eq!(TimeControl::read(text).unwrap().to_string(), expected);
        }
        for text in ["", "0", "-1", "10+", "nan", "1e30", "x/10"] {
            assert_eq!(TimeControl::read(text), None, "{text}");
        }
    }
}
