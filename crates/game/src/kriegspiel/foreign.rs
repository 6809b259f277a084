//! Putting a Kriegspiel game that was played elsewhere to the referee.

use kriegbench_board::{Position, Rules};
use kriegbench_notation::kriegspiel;
use kriegbench_notation::pgn::{
    PgnError, {self},
};
use kriegbench_referee::{Answer, Attempt, RuleSet};

use super::code::CodeWriter;
use super::setup::new_referee;
use crate::foreign::{FinalPosition, Judged};
use crate::{Conditions, Moves, Tally, book_plies, opening};

pub(super) fn read_moves(game: &pgn::Game, rules: RuleSet) -> Result<Moves, PgnError> {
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

pub(super) fn judge(conditions: &Conditions, attempts: &str) -> Result<Judged, String> {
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
