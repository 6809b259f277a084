//! Kriegspiel as text: attempts in SAN, and PGN with the referee's announcements in its comments.
//!
//! ```
//! use kriegbench_notation::{kriegspiel, pgn};
//!
//! let text = "1. e4 {(:)} d5 {(P1:)} 2. exd5 {(Xd5:exf5)}";
//! let game = pgn::Reader::new(text.as_bytes())?.next().unwrap()?;
//! let attempts: Vec<_> = kriegspiel::replay(&game, None)?.iter().map(|(attempt, _)| attempt.to_string()).collect();
//! assert_eq!(attempts, ["e2e4", "d7d5", "e4f5", "e4d5"]);
//! # Ok::<(), pgn::PgnError>(())
//! ```

mod comment;
mod replay;

use kriegbench_board::{Army, BitBoard, Color, Ending, Move, MoveInfo, Piece, Unit, attacks};
use kriegbench_referee::Announcement;

pub(crate) use self::comment::is_announcement;
pub use self::comment::{comment, failed_attempt};
pub use self::replay::{
    RULES_TAG, is_kriegspiel, likely_rules, replay, replay_under, rule_set_name, unread_comment,
};
use crate::moves::{algebraic, descriptive, iccf, pattern_of};
use crate::{MoveError, Notation};

/// An attempt as its maker can write it: from its own men, and from what was `said` if it was legal.
pub fn write_attempt(
    notation: Notation,
    army: &Army,
    color: Color,
    mv: Move,
    said: Option<&Announcement>,
) -> String {
    let mut info = MoveInfo::of(army, mv);
    let mut text = String::new();
    let piece = info.unit.piece;
    if said.is_some_and(|said| said.capture.is_some())
        || (piece == Piece::Pawn && mv.from.file() != mv.to.file())
    {
        // The notations below do not name the victim, which the mover does not know.
        info.victim = Some((mv.to, Unit::lone(Piece::Pawn)));
    }
    let origins = if piece == Piece::Pawn {
        BitBoard::EMPTY
    } else {
        attacks::of(piece, color, mv.to, army.men()) & army.of(piece)
    };
    match notation {
        Notation::San => algebraic::write_short(&mut text, &info, origins - mv.from.bitboard()),
        Notation::Long => algebraic::write_long(&mut text, &info),
        Notation::Uci => text = mv.to_string(),
        Notation::Descriptive => descriptive::write_in_full(&mut text, color, &info),
        Notation::Iccf => iccf::write(&mut text, &info),
    }
    let mates = said.is_some_and(|said| said.ending == Some(Ending::Checkmate));
    if mates || said.is_some_and(|said| !said.checks.is_empty()) {
        text.push_str(notation.check_mark(mates));
    }
    text
}

/// Reads an attempt in any notation against its maker's men alone, so that it tells nothing.
///
/// # Errors
/// Unless it fits exactly one move that those men could make with the enemy off the board.
pub fn read_attempt(army: &Army, color: Color, text: &str) -> Result<Move, MoveError> {
    let pattern = pattern_of(text, color, None).ok_or(MoveError::Unreadable(None))?;
    let mut fitting = Vec::new();
    army.for_each_move(color, army.men(), BitBoard::FULL, |mv| {
        if pattern.fits_own_men(&MoveInfo::of(army, mv)) {
            fitting.push(mv);
        }
    });
    match fitting[..] {
        [mv] => Ok(mv),
        [] => Err(MoveError::Illegal(Vec::new())),
        _ => Err(MoveError::Ambiguous(
            fitting.iter().map(|&mv| write_attempt(Notation::San, army, color, mv, None)).collect(),
        )),
    }
}
