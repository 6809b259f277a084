//! The games that do not count, by reason.

use std::collections::BTreeMap;
use std::path::Path;

use kriegbench_game::input;
use kriegbench_notation::pgn::PgnError;
use kriegbench_tournament::analysis::Warning;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reason {
    Malformed,
    Unfinished,
    Unplayed,
    UnclearResult,
    UnknownVariant,
    UnknownPlayer,
    SamePlayer,
}

impl Reason {
    /// What follows "games".
    fn phrase(self) -> &'static str {
        match self {
            Self::Malformed => "that are malformed or cut short",
            Self::Unfinished => "with no result",
            Self::Unplayed => "that were forfeited unplayed",
            Self::UnclearResult => "with an unclear result",
            Self::UnknownVariant => "of an unsupported variant",
            Self::UnknownPlayer => "with an unknown player",
            Self::SamePlayer => "of a player against the same name",
        }
    }
}

pub(super) struct Rejection {
    pub(super) reason: Reason,
    pub(super) error: PgnError,
}

struct Count {
    games: u64,
    /// The place and the cause of the first.
    first: String,
}

#[derive(Default)]
pub(super) struct LeftOut(BTreeMap<Reason, Count>);

impl LeftOut {
    pub(super) fn add(&mut self, path: &Path, rejection: &Rejection) {
        let first = || Count { games: 0, first: located(path, &rejection.error) };
        self.0.entry(rejection.reason).or_insert_with(first).games += 1;
    }

    pub(super) fn warnings(&self) -> impl Iterator<Item = Warning> {
        self.0.iter().map(|(reason, Count { games, first })| {
            let phrase = reason.phrase();
            Warning::Other(format!("games {phrase} are left out: {games}. The first is at {first}"))
        })
    }
}

/// `error` after its file and line.
pub(super) fn located(path: &Path, error: &PgnError) -> String {
    let text = format!("{}:{}: {error}", input::name_of(path).display(), error.line);
    text.replace(char::is_control, " ")
}
