//! What a diff has found.

use std::collections::BTreeMap;

use kriegbench_tournament::analysis::departures::{Departures, FlawKind};

use super::repeating::Unrepeated;
use super::rule::FlawedGames;

pub struct Diff {
    pub(super) departures: Departures,
    /// By kind, and then the candidate's before the baseline's.
    pub(super) flaws: BTreeMap<(FlawKind, usize), FlawedGames>,
    pub(super) unrepeated: Option<Unrepeated>,
    /// Whether it has played all that it needs, and checked its departures.
    pub(super) is_finished: bool,
    /// What ended its play, such as an engine that would not start again.
    pub(super) error: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Answer {
    Same,
    Different,
    Unrepeatable,
    Broken,
    Unfinished,
}

impl Answer {
    pub(super) fn word(self) -> &'static str {
        ["same", "different", "unrepeatable", "broken", "unfinished"][self as usize]
    }
}

impl Diff {
    pub(super) fn answer(&self) -> Answer {
        if self.error.is_some() {
            Answer::Broken
        } else if !self.is_finished {
            Answer::Unfinished
        } else if self.flaws.keys().any(|&(kind, _)| kind == FlawKind::Forfeit) {
            Answer::Broken
        } else if self.unrepeated.is_some() {
            Answer::Unrepeatable
        } else if self.departures.plies.is_empty() {
            Answer::Same
        } else {
            Answer::Different
        }
    }
}
