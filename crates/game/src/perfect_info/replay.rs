//! Replaying stored moves that both players saw.

use kriegbench_board::{Ending, Game, Outcome, Rules};
use kriegbench_notation::Notation;

use crate::step::fen_of;
use crate::{Conditions, Record, Step, opening, read_start};

pub(super) fn steps<P: Rules>(
    conditions: &Conditions,
    record: &Record,
    notation: Notation,
) -> Result<Vec<Step>, String> {
    let mut steps = Vec::new();
    let mut game = replay_opening::<P>(conditions, record, notation, &mut steps)?;
    let mut notes = record.annotations.notes();
    for text in record.attempts.split_whitespace() {
        let mut step = replay_move(&mut game, text, notation)?;
        step.note = notes.next().flatten();
        steps.push(step);
    }

    // Where the rules have not ended the game, the harness must have.
    let ending = record.outcome.ending;
    let outcome = match game.outcome() {
        Some(outcome) => Some(outcome),
        None if record.is_imported() => None,
        None if ending == Ending::Adjudication => Some(record.outcome),
        None if record.is_lost_on_time_by(game.position().side_to_move()) => Some(record.outcome),
        None if ending == Ending::Resignation || ending.is_forfeit() => {
            Some(Outcome::of_forfeit(game.position(), ending))
        }
        None => None,
    };
    record.check_outcome(outcome)?;
    Ok(steps)
}

/// The game of `record` after its opening. Appends a step for each move of the opening.
pub(crate) fn replay_opening<P: Rules>(
    conditions: &Conditions,
    record: &Record,
    notation: Notation,
    steps: &mut Vec<Step>,
) -> Result<Game<P>, String> {
    let mut game = Game::new(read_start(record.start.as_deref())?, conditions.draws);
    for text in record.opening.split_whitespace() {
        steps.push(replay_move(&mut game, text, notation)?);
    }
    Ok(game)
}

fn replay_move<P: Rules>(
    game: &mut Game<P>,
    text: &str,
    notation: Notation,
) -> Result<Step, String> {
    let mv = opening::next_move(game, text)?;
    let side = game.position().side_to_move();
    let written = notation.write(game.position(), mv);
    let info = game.position().move_info(mv);
    game.play(mv);
    Ok(Step {
        ply: game.moves().len() as u64,
        side,
        attempt: text.to_owned(),
        notation: written,
        own_notation: None,
        answer: None,
        is_public: true,
        fen_after: Some(fen_of(game.position())),
        note: None,
        info: Some(info),
        gives_check: game.position().is_in_check(),
    })
}
