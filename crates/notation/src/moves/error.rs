//! Why a text names no one move.

use kriegbench_board::{Color, Rules, Square};

use super::notation::Notation;
use super::pattern::Pattern;
use super::spelling;

/// The legal moves that an error lists.
const MAX_LISTED: usize = 12;

/// Why a text names no one move. `Display` gives the words that follow the text in a sentence.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MoveError {
    /// It does not have the form of a move, in the notation that was asked for or in any.
    #[error("is not a move in {}", notation_phrase(*.0))]
    Unreadable(Option<Notation>),
    /// The mover has no piece with these letters.
    #[error("is not legal: {0:?} has no {1}")]
    NoSuchPiece(Color, String),
    /// It is a merge, in a variant that has none.
    #[error("is a merge, which only Chessplus has")]
    Merge,
    /// No legal move fits it. These are the nearest.
    #[error("is not a legal move{}", nearest_phrase(.0))]
    Illegal(Vec<String>),
    /// These moves all fit it.
    #[error("could be {}", .0.join(" or "))]
    Ambiguous(Vec<String>),
}

fn notation_phrase(notation: Option<Notation>) -> String {
    match notation {
        Some(notation) => format!("the notation `{}`", notation.name()),
        None => "any known notation".to_owned(),
    }
}

fn nearest_phrase(moves: &[String]) -> String {
    if moves.is_empty() { String::new() } else { format!("; the nearest are {}", moves.join(", ")) }
}

/// Why no legal move fits `pattern`.
pub(super) fn no_match_error<P: Rules>(position: &P, pattern: &Pattern) -> MoveError {
    if pattern.merges && !P::MERGES {
        return MoveError::Merge;
    }
    let side = position.side_to_move();
    let units = Square::ALL.into_iter().filter_map(|square| position.unit_on(square));
    let mut own = units.filter(|&(color, _)| color == side).map(|(_, unit)| unit);
    if let Some(named) = pattern.unit
        && !own.any(|unit| unit == named || (named.partner.is_none() && unit.has(named.piece)))
    {
        return MoveError::NoSuchPiece(side, named.men().map(spelling::letter).collect());
    }
    let distance = |mv: &P::Move| {
        let info = position.move_info(*mv);
        let misses = [
            pattern.unit.is_some_and(|unit| unit != info.unit),
            !pattern.origins.has(info.from),
            !pattern.targets.has(info.to),
        ];
        misses.into_iter().filter(|&misses| misses).count()
    };
    let mut nearest = position.sorted_moves();
    nearest.retain(|mv| distance(mv) <= 1 && pattern.wings.is_none());
    nearest.sort_by_key(|&mv| (distance(&mv), !pattern.targets.has(position.move_info(mv).to)));
    MoveError::Illegal(to_san(position, &nearest))
}

pub(super) fn to_san<P: Rules>(position: &P, moves: &[P::Move]) -> Vec<String> {
    moves.iter().take(MAX_LISTED).map(|&mv| Notation::San.write(position, mv)).collect()
}
