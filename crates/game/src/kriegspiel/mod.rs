//! Kriegspiel, in which a referee stands between the players and the board.

mod beliefs;
pub(super) mod code;
mod foreign;
mod lone_player;
mod play;
mod replay;
mod setup;

use kriegbench_board::{Position, Rules};
use kriegbench_external::{Dialect, ServedGame};
use kriegbench_notation::Notation;
use kriegbench_notation::pgn::{
    PgnError, Target, {self},
};
use kriegbench_referee::{Answer, Attempt, RuleSet};

pub use self::beliefs::brier_by_phase;
pub use self::lone_player::LonePlayer;
use crate::foreign::{Judged, Moves};
use crate::game_loop::{GameLoop, SettingsForLimits};
use crate::positions::PlayedOn;
use crate::{Conditions, Error, PlayerFactory, Record, ScheduledGame, Step, opening};

pub(super) struct KriegspielLoop;

/// The men move as in orthodox chess, so the positions and the openings are the same.
impl PlayedOn for KriegspielLoop {
    type Position = Position;
}

impl GameLoop for KriegspielLoop {
    fn dialect(&self) -> Dialect {
        Dialect::Kriegspiel
    }

    fn play(
        &self,
        scheduled: &ScheduledGame<'_>,
        factory: &PlayerFactory<'_>,
    ) -> Result<Record, Error> {
        play::play(scheduled, factory)
    }

    fn steps(
        &self,
        conditions: &Conditions,
        record: &Record,
        notation: Notation,
    ) -> Result<Vec<Step>, String> {
        replay::steps(conditions, record, notation)
    }

    fn read_moves(&self, game: &pgn::Game, rules: RuleSet) -> Result<Moves, PgnError> {
        foreign::read_moves(game, rules)
    }

    fn judge(&self, conditions: &Conditions, attempts: &str) -> Result<Judged, String> {
        foreign::judge(conditions, attempts)
    }

    fn legal_move<'a>(&self, attempt: &'a str) -> Option<&'a str> {
        code::legal_move(attempt)
    }

    fn rewrite(
        &self,
        game: &pgn::Game,
        from: Option<Notation>,
        to: Target,
        _variant_tag: Option<&str>,
        text: &mut String,
    ) -> Result<(), PgnError> {
        // This checks the game's attempts and answers, whatever the target.
        let judged = kriegbench_notation::kriegspiel::replay(game, from)?;
        if to != Target::Attempts {
            // The game keeps its own tag, which may name the rule set.
            return game.rewrite::<Position>(from, to, None, text);
        }
        let start = game.start()?.unwrap_or_else(Position::start);
        let moves = game.moves(&start, from, usize::MAX)?;
        let judged_moves = judged.iter().filter(|(_, answer)| matches!(answer, Answer::Moved(_)));
        let opening_moves = &moves[..moves.len() - judged_moves.count()];
        let mut attempts: Vec<_> = opening_moves.iter().copied().map(Attempt::Move).collect();
        attempts.extend(judged.iter().map(|&(attempt, _)| attempt));
        text.push_str(&opening::join_moves(&attempts));
        text.push('\n');
        Ok(())
    }

    fn served_game(&self, _settings: SettingsForLimits) -> Option<ServedGame> {
        None
    }
}
