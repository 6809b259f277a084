//! Moves in UCI form.

use crate::{Move, Piece};

/// Reads `e2e4` or `e7e8q`, and nothing looser: `Move`'s own `FromStr` ignores trailing text.
pub fn parse_uci(text: &str) -> Option<Move> {
    let promotion = match text.get(4..)? {
        "" => None,
        "q" => Some(Piece::Queen),
        "r" => Some(Piece::Rook),
        "b" => Some(Piece::Bishop),
        "n" => Some(Piece::Knight),
        _ => return None,
    };
    let from = text.get(..2)?.parse().ok()?;
    let to = text.get(2..4)?.parse().ok()?;
    Some(Move { from, to, promotion })
}
