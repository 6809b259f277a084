//! The pure rules: from a position and an attempt to the answer.

use kriegbench_board::{Ending, Move, Piece, Position, Rules};

use crate::{
    Announcement, Answer, Any, Attempt, Capture, Checks, EnPassant, PawnCaptures, RuleSet, Tries,
    Victim,
};

/// The answer that `attempt` draws in `position`, true or imagined.
///
/// It knows no history, so it takes every move and question as sensible, and announces only the
/// endings that the position itself shows. The [`Referee`](crate::Referee) adds the rest.
pub fn answer(rules: &RuleSet, position: &Position, attempt: Attempt) -> Answer {
    match attempt {
        Attempt::Move(mv) if position.is_legal(mv) => {
            Answer::Moved(play(rules, &mut position.clone(), mv, |_| None))
        }
        Attempt::Move(_) => Answer::Illegal,
        Attempt::Any => Answer::Any(any(rules, position)),
        Attempt::Unreadable => Answer::Nonsense,
    }
}

#[inline]
pub(crate) fn any(rules: &RuleSet, position: &Position) -> Any {
    if position.pawn_captures().next().is_some() {
        Any::Yes
    } else if rules.says_no_pawns
        && position.army(position.side_to_move()).of(Piece::Pawn).is_empty()
    {
        Any::NoPawns
    } else {
        Any::No
    }
}

/// Makes a legal move and announces it. `draw` gives the draw by history in the new position.
#[inline(always)]
pub(crate) fn play(
    rules: &RuleSet,
    position: &mut Position,
    mv: Move,
    draw: impl FnOnce(&Position) -> Option<Ending>,
) -> Announcement {
    let mut announcement = Announcement {
        capture: capture(rules, position, mv),
        promotion: rules.announces_promotion && mv.promotion.is_some(),
        ..Announcement::default()
    };
    position.play(mv);
    let checkers = position.checkers();
    let ending = position.outcome().map(|outcome| outcome.ending);
    announcement.ending = ending.or(draw(position));
    if announcement.ending.is_none() {
        if !checkers.is_empty() {
            let king = position.army(position.side_to_move()).king();
            announcement.checks = Checks::of(king, checkers);
        }
        if rules.has_tries() {
            announcement.tries = tries(rules, position);
        }
    }
    announcement
}

#[inline(always)]
fn capture(rules: &RuleSet, position: &Position, mv: Move) -> Option<Capture> {
    let victim = position.victim(mv)?;
    let is_pawn = position.army(!position.side_to_move()).of(Piece::Pawn).has(victim);
    let kind = if is_pawn { Victim::Pawn } else { Victim::Piece };
    Some(Capture {
        square: if rules.en_passant == EnPassant::Victim { victim } else { mv.to },
        victim: if rules.names_victim { Some(kind) } else { None },
        en_passant: victim != mv.to && rules.en_passant == EnPassant::LandingMarked,
    })
}

#[inline]
fn tries(rules: &RuleSet, position: &Position) -> Option<Tries> {
    let mut captures = position.pawn_captures().peekable();
    captures.peek()?;
    Some(match rules.pawn_captures {
        PawnCaptures::Counted => Tries::Count(captures.count() as u8),
        PawnCaptures::Located => Tries::Pawns(captures.map(|(from, _)| from).collect()),
        _ => Tries::Yes,
    })
}
