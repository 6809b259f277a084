//! Replaying a stored Kriegspiel game before a new referee.

use kriegbench_board::{Ending, MoveInfo, Position, Rules};
use kriegbench_notation::Notation;
use kriegbench_notation::kriegspiel::write_attempt;
use kriegbench_referee::{Answer, Attempt};

use super::code;
use super::setup::new_referee;
use crate::perfect_info::replay_opening;
use crate::step::fen_of;
use crate::{Conditions, Record, Step};

pub(super) fn steps(
    conditions: &Conditions,
    record: &Record,
    notation: Notation,
) -> Result<Vec<Step>, String> {
    let mut steps = Vec::new();
    let opening = replay_opening::<Position>(conditions, record, notation, &mut steps)?;
    let mut referee = new_referee(conditions, &opening);
    // The referee does not show its board, so the moves are made on a copy too.
    let mut position = *opening.position();
    let mut ply = opening.moves().len() as u64 + 1;
    let mut notes = record.annotations.notes();
    let ending = record.outcome.ending;

    for code in record.attempts.split_whitespace() {
        let Some((attempt, stored)) = code::read(code, ending) else {
            return Err(format!("at ply {ply}, {code:?} is not the code of an attempt"));
        };
        let side = referee.side_to_move();
        let answer = referee.judge(attempt);
        if answer != stored {
            return Err(format!(
                "at ply {ply}, {attempt} is stored with `{stored}` but draws `{answer}`"
            ));
        }
        let mut step = Step {
            ply,
            side,
            attempt: code::attempt_text(attempt),
            notation: String::new(),
            own_notation: None,
            answer: Some(answer),
            is_public: conditions.referee.is_public(&answer),
            fen_after: None,
            note: None,
            info: None,
            gives_check: false,
        };
        let army = position.army(side);
        if let Attempt::Move(mv) = attempt
            && army.men().has(mv.from)
        {
            step.info = Some(MoveInfo::of(army, mv));
        }
        match (attempt, &answer) {
            (Attempt::Move(mv), Answer::Moved(announcement)) => {
                step.notation = notation.write(&position, mv);
                step.own_notation =
                    Some(write_attempt(notation, army, side, mv, Some(announcement)));
                step.info = Some(position.move_info(mv));
                position.play(mv);
                step.gives_check = position.is_in_check();
                step.fen_after = Some(fen_of(&position));
                step.note = notes.next().flatten();
                ply += 1;
            }
            (Attempt::Move(mv), Answer::Illegal) => {
                step.notation = write_attempt(notation, army, side, mv, None);
            }
            _ => step.notation = step.attempt.clone(),
        }
        steps.push(step);
    }

    if referee.outcome().is_none() && record.is_lost_on_time_by(referee.side_to_move()) {
        return Ok(steps);
    }
    // The referee decides a forfeit by `nonsense` itself. The game loop tells it of the others.
    let is_told =
        ending == Ending::Resignation || (ending.is_forfeit() && ending != Ending::Nonsense);
    if is_told && !record.is_imported() {
        referee.forfeit(ending);
    }
    record.check_outcome(referee.outcome())?;
    Ok(steps)
}
