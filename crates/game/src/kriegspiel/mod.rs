//! Kriegspiel, in which a referee stands between the players and the board.

mod beliefs;
pub(super) mod code;
mod lone_player;
mod monitor;
mod play;
mod replay;
mod setup;

use kriegbench_board::{Position, Rules};
use kriegbench_external::{Dialect, ServedGame};
use kriegbench_notation::pgn::{self, PgnError, Target};
use kriegbench_notation::{Notation, kriegspiel};
use kriegbench_referee::{Answer, Attempt, RuleSet};

pub use self::beliefs::brier_by_phase;
use self::code::CodeWriter;
pub use self::lone_player::LonePlayer;
use self::setup::new_referee;
use crate::foreign::{FinalPosition, Judged, Moves, book_plies};
use crate::game_loop::{GameLoop, SettingsForLimits};
use crate::positions::PlayedOn;
use crate::{Conditions, Error, PlayerFactory, Record, ScheduledGame, Step, Tally, opening};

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
        let plies = book_plies(game);
        let judged = kriegspiel::replay_under(game, None, rules, plies)?;
        let attempts: Vec<Attempt> = judged.into_iter().map(|(attempt, _)| attempt).collect();
        let start = game.start::<Position>()?;
        let book = game.moves(&start.unwrap_or_else(Position::start), None, plies)?;
        Ok(Moves {
            start: start.map(|start| start.to_string()),
            opening: opening::join_moves(&book),
            attempts: opening::join_moves(&attempts),
        })
    }

    fn judge(&self, conditions: &Conditions, attempts: &str) -> Result<Judged, String> {
        let opening = opening::play::<Position>(conditions, 0)?.game;
        let mut referee = new_referee(conditions, &opening);
        let mut position = *opening.position();
        let mut plies = opening.moves().len();
        let mut codes = CodeWriter::new(conditions.draws.max_plies);
        let mut tallies = [Tally::default(); 2];
        let mut words = attempts.split_whitespace();
        while referee.outcome().is_none()
            && let Some(attempt) = words.next().map(Attempt::read)
        {
            let tally = &mut tallies[referee.side_to_move() as usize];
            let answer = referee.judge(attempt);
            codes.push(attempt, &answer);
            tally.attempts += 1;
            tally.illegal += u64::from(answer == Answer::Illegal);
            if let (Attempt::Move(mv), Answer::Moved(_)) = (attempt, answer) {
                tally.moves += 1;
                position.play(mv);
                plies += 1;
            }
        }
        Ok(Judged {
            attempts: codes.finish(),
            tallies,
            outcome: referee.outcome(),
            goes_on: words.next().is_some() || plies < conditions.opening.plies(),
            end: FinalPosition::new(&position, plies),
        })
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
        let judged = kriegspiel::replay(game, from)?;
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
