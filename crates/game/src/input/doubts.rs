//! The warnings about the games of a file that are read in spite of a doubt.

use std::collections::BTreeMap;
use std::path::Path;

use kriegbench_notation::{kriegspiel, pgn};

use super::blame;
use crate::{Error, Variant};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubt {
    DroppedRight,
    WrongNumbers,
    UnreadComment,
    Nonsense,
}

/// For each kind, the first case and the number of games.
#[derive(Default)]
pub struct Doubts(BTreeMap<Doubt, (Error, u64)>);

impl Doubts {
    pub fn note(&mut self, kind: Doubt, case: Option<Error>) {
        if let Some(case) = case {
            self.0.entry(kind).or_insert((case, 0)).1 += 1;
        }
    }

    /// Looks at a game whose moves have been read.
    pub fn note_moves(&mut self, path: &Path, game: &pgn::Game) {
        self.note(Doubt::DroppedRight, game.dropped_right().map(blame(path)));
        self.note(Doubt::WrongNumbers, game.wrong_numbers(usize::MAX).map(blame(path)));
    }

    /// Looks for failed attempts that are not read when the game is played as `variant`.
    pub fn note_attempts(&mut self, path: &Path, game: &pgn::Game, variant: Variant) {
        let case = if variant == Variant::Kriegspiel {
            kriegspiel::unread_comment(game)
        } else {
            let reason =
                || format!("the variant is {variant}, so the Kriegspiel comments were not read");
            kriegspiel::is_kriegspiel(game).then(|| game.fault(reason()))
        };
        self.note(Doubt::UnreadComment, case.map(blame(path)));
    }

    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.0.values().map(|(first, games)| format!("{first}. Such games in the file: {games}"))
    }
}
