//! Ending a game of chess by the verdict of Syzygy tables.

mod checksum;
mod files;
#[cfg_attr(not(any(target_arch = "x86_64", target_os = "macos", windows)), path = "no_prober.rs")]
mod prober;
mod verdict;

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use kriegbench_board::{Color, DrawRules, Outcome, Position, Rules};

pub use self::files::largest_whole_set;
use self::prober::Prober;
use self::verdict::FIFTY_MOVES;
use crate::Error;

/// The prober keeps its tables in globals, so a process has one set at a time.
static LOADED: Mutex<Option<Arc<Tablebases>>> = Mutex::new(None);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TablebaseRule {
    pub folders: Vec<PathBuf>,
    /// The most men, kings included. By default, those of the largest table.
    pub pieces: Option<u32>,
    /// Whether a win that takes more than fifty moves without a capture or pawn move is a draw.
    /// `None` if the games have another count than fifty moves, and yet have one.
    pub heeds_fifty_moves: Option<bool>,
    pub verdicts: Verdicts,
}

impl TablebaseRule {
    /// The value of `heeds_fifty_moves` that agrees with `draws`.
    pub fn fifty_moves_under(draws: DrawRules) -> Option<bool> {
        match draws.reversible_plies {
            0 => Some(false),
            FIFTY_MOVES => Some(true),
            _ => None,
        }
    }
}

/// The verdicts that end a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdicts {
    Both,
    Wins,
    Draws,
}

impl Verdicts {
    pub const ALL: [Self; 3] = [Self::Both, Self::Wins, Self::Draws];

    pub fn name(self) -> &'static str {
        match self {
            Self::Both => "both",
            Self::Wins => "wins",
            Self::Draws => "draws",
        }
    }
}

/// The tables of a rule, checked and loaded.
pub struct Tablebases {
    rule: TablebaseRule,
    pieces: u32,
    prober: Prober,
}

impl Tablebases {
    /// # Errors
    /// If a table that the rule needs is missing or damaged. Passing it over would make the games
    /// depend on the machine.
    pub fn open(rule: &TablebaseRule) -> Result<Arc<Self>, Error> {
        let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(tables) = loaded.as_ref().filter(|tables| tables.rule == *rule) {
            return Ok(tables.clone());
        }
        *loaded = None;
        let pieces = files::check(&rule.folders, rule.pieces)?;
        let prober = Prober::load(&rule.folders)
            .map_err(|reason| Error::refused(&rule.folders[0], reason))?;
        Ok(loaded.insert(Arc::new(Self { rule: rule.clone(), pieces, prober })).clone())
    }

    /// The outcome, if the game ends here. Tables know nothing of castling, and count the fifty
    /// moves from 0, so they are asked only straight after a capture or a pawn move.
    pub(super) fn adjudicate(
        &self,
        position: &Position,
        draws: DrawRules,
    ) -> Result<Option<Outcome>, Error> {
        let may_castle = |side| !position.army(side).castling_rooks().is_empty();
        if position.reversible_plies() > 0
            || position.occupied().len() > self.pieces
            || Color::ALL.into_iter().any(may_castle)
        {
            return Ok(None);
        }
        let verdict = self.prober.probe(position).ok_or_else(|| {
            Error::refused(
                &self.rule.folders[0],
                format!("the table for {position} cannot be read"),
            )
        })?;
        let outcome = verdict.outcome(self.rule.heeds_fifty_moves, draws);
        Ok(outcome.filter(|outcome| {
            let excluded = if outcome.winner.is_some() { Verdicts::Draws } else { Verdicts::Wins };
            self.rule.verdicts != excluded
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::verdict::Verdict;
    use super::*;

    #[test]
    fn a_win_is_judged_by_the_count_of_reversible_plies_that_the_game_has() {
        for (plies, expected) in [
            (0, [Some("1-0"), Some("1-0")]),
            (40, [None, Some("1/2-1/2")]),
            (100, [Some("1-0"), Some("1/2-1/2")]),
            (150, [Some("1-0"), None]),
        ] {
            let draws = DrawRules { reversible_plies: plies, ..DrawRules::OPEN };
            let result = |winner, is_too_slow| {
                let heeds = TablebaseRule::fifty_moves_under(draws);
                Verdict { winner, is_too_slow }.outcome(heeds, draws).map(Outcome::result)
            };
            assert_eq!([false, true].map(|slow| result(Some(Color::White), slow)), expected);
            assert_eq!(result(None, false), Some("1/2-1/2"));
        }
    }
}
