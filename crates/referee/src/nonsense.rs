//! Why an attempt is `nonsense`, in words. Like the answer itself, it needs only what the mover knows.

use kriegbench_board::{Army, BitBoard, Move, Piece, Rank, attacks};

use crate::turn_state::{TurnState, is_pawn_capture};
use crate::{Attempt, RuleSet};

/// The reason, if `attempt` is `nonsense` from the side on turn, whose men are `army`.
pub(crate) fn reason(
    rules: &RuleSet,
    turn: &TurnState,
    army: &Army,
    attempt: Attempt,
) -> Option<String> {
    match attempt {
        Attempt::Unreadable => Some("it is neither a move in UCI form nor `any`".to_owned()),
        Attempt::Any if turn.may_ask => None,
        Attempt::Any if rules.has_any() => Some("`any` has been asked this turn".to_owned()),
        Attempt::Any => Some(format!("{} rules have no `any`", rules.name)),
        Attempt::Move(mv) if turn.is_sensible(army, mv) => None,
        Attempt::Move(mv) => Some(reason_of_move(rules, turn, army, mv)),
    }
}

fn reason_of_move(rules: &RuleSet, turn: &TurnState, army: &Army, mv: Move) -> String {
    let Move { from, to, .. } = mv;
    let Some(piece) = army.piece_on(from) else {
        return format!("the player has no man on {from}");
    };
    let name = format!("{piece:?}").to_lowercase();
    let has_path = |blockers| attacks::has_path(piece, turn.side, from, to, blockers);
    let is_castling = piece == Piece::King
        && from.rank() == Rank::First.relative_to(turn.side)
        && from.rank() == to.rank()
        && !has_path(BitBoard::EMPTY);
    let promotes = piece == Piece::Pawn && to.rank() == Rank::Eighth.relative_to(turn.side);
    if turn.refused.contains(&mv) {
        "it has been refused this turn".to_owned()
    } else if turn.evades_pawn_capture(army, mv) {
        "after `any yes` the player owes a pawn capture".to_owned()
    } else if is_castling {
        "castling needs the right to it, no own man in the way, and a king's move of two files"
            .to_owned()
    } else if army.men().has(to) {
        format!("the player's own man stands on {to}")
    } else if !has_path(BitBoard::EMPTY) {
        format!("a {name} cannot go from {from} to {to}")
    } else if !has_path(army.men()) {
        "one of the player's own men is in the way".to_owned()
    } else if is_pawn_capture(army, mv) && !turn.may_capture_from.has(from) {
        let said = if rules.has_any() { "the answer to `any`" } else { "the last announcement" };
        format!("by {said}, the pawn on {from} has no capture")
    } else if promotes {
        format!("a promotion names its piece, as in {from}{to}q")
    } else {
        "only a pawn that reaches the last rank promotes".to_owned()
    }
}
