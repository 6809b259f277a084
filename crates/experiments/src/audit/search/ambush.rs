//! An ambush is a capture that is tried on every turn, until the men that shield its victim leave.

use kriegbench_board::{Move, Piece, Square, attacks};
use kriegbench_game::Error;
use kriegbench_game::script::{Mark, ScriptStep};
use kriegbench_referee::Attempt;

use super::group::Group;
use super::line::{STEP_COST, ValuedLine};

/// Whether a line lays one.
pub(in crate::audit) fn waits(steps: &[ScriptStep]) -> bool {
    steps.iter().any(|step| step.mark == Mark::Retry)
}

/// Keeps the first `count` of `lines`, but gives the last place to the first ambush if they have none.
/// It is another kind of hole than a raid, and worth knowing of even where it scores less.
pub(in crate::audit) fn truncate<T>(
    lines: &mut Vec<T>,
    count: usize,
    is_ambush: impl Fn(&T) -> bool,
) {
    if let Some(ambush) = lines.iter().position(is_ambush).filter(|&place| place >= count) {
        lines.swap(count - 1, ambush);
    }
    lines.truncate(count);
}

/// The best ambush by the man on `from`, if it has a piece to wait for.
pub(super) fn best_ambush(
    group: &Group<'_, '_>,
    from: Square,
) -> Result<Option<ValuedLine>, Error> {
    let Some(state) = group.live.iter().find(|state| state.heard.is_quiet()) else {
        return Ok(None);
    };
    let side = state.side();
    let (own, enemy) = (state.position.army(side), state.position.army(!side));
    let Some(piece) = own.piece_on(from) else { return Ok(None) };
    let shielded = attacks::of(piece, side, from, own.men())
        - attacks::of(piece, side, from, state.position.occupied());
    // The man is likely to be taken back, so it waits only for one that is worth as much.
    let victims = Piece::ALL.into_iter().filter(|&victim| victim >= piece && victim != Piece::King);
    let mut best: Option<ValuedLine> = None;
    for to in victims.flat_map(|victim| enemy.of(victim) & shielded) {
        let attempt = Attempt::Move(Move { from, to, promotion: None });
        let steps = vec![ScriptStep { mark: Mark::Retry, ..ScriptStep::plain(attempt) }];
        let value = group.value_of(&steps)? - STEP_COST;
        if best.as_ref().is_none_or(|best| value > best.value) {
            best = Some(ValuedLine { steps, value });
        }
    }
    Ok(best)
}
