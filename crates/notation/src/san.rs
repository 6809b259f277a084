//! Short algebraic notation.
//!
//! ```
//! use kriegbench_board::{Position, Rules};
//! use kriegbench_notation::san;
//!
//! let position = Position::start();
//! assert_eq!(san::write(&position, position.find_move("g1f3").unwrap()), "Nf3");
//! ```

use kriegbench_board::{Move, Piece, Position, Rules};

/// The strict SAN of a legal move.
pub fn write(position: &Position, mv: Move) -> String {
    let army = position.army(position.side_to_move());
    let mut text = match (army.castling(mv), army.piece_on(mv.from)) {
        (Some(castling), _) => if castling.is_short() { "O-O" } else { "O-O-O" }.to_owned(),
        (None, piece) => ordinary(position, piece.unwrap_or(Piece::Pawn), mv),
    };
    let mut next = *position;
    next.play(mv);
    if !next.checkers().is_empty() {
        text.push(if next.has_legal_move() { '+' } else { '#' });
    }
    text
}

fn ordinary(position: &Position, piece: Piece, mv: Move) -> String {
    let capture = if position.victim(mv).is_some() { "x" } else { "" };
    let prefix = match piece {
        Piece::Pawn if capture.is_empty() => String::new(),
        Piece::Pawn => mv.from.file().to_string(),
        _ => format!("{}{}", letter(piece), origin(position, piece, mv)),
    };
    let promotion = mv.promotion.map(|piece| format!("={}", letter(piece))).unwrap_or_default();
    format!("{prefix}{capture}{}{promotion}", mv.to)
}

/// As much of the origin as sets the man apart from others of its kind that could go there.
fn origin(position: &Position, piece: Piece, mv: Move) -> String {
    let others = position.army(position.side_to_move()).of(piece) - mv.from.bitboard();
    let rivals: Vec<_> =
        others.iter().filter(|&from| position.is_legal(Move { from, ..mv })).collect();
    if rivals.is_empty() {
        String::new()
    } else if rivals.iter().all(|rival| rival.file() != mv.from.file()) {
        mv.from.file().to_string()
    } else if rivals.iter().all(|rival| rival.rank() != mv.from.rank()) {
        mv.from.rank().to_string()
    } else {
        mv.from.to_string()
    }
}

fn letter(piece: Piece) -> char {
    char::from(piece).to_ascii_uppercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moves_are_written_in_their_shortest_clear_form() {
        for (fen, uci, expected) in [
            ("3k4/8/8/8/8/8/8/R3K2R w KQ -", "e1c1", "O-O-O+"),
            ("4k3/8/8/8/8/8/4K3/R6R w - -", "a1d1", "Rad1"),
            ("7k/R7/n7/8/8/8/8/R3K3 w - -", "a1a6", "R1xa6"),
            ("1k6/8/8/8/4Q2Q/8/8/K6Q w - -", "h4e1", "Qh4e1"),
            ("4r1k1/8/8/8/8/8/4N3/1N2K3 w - -", "b1c3", "Nc3"),
            ("4k3/8/8/3pP3/8/8/8/4K3 w - d6", "e5d6", "exd6"),
            ("7k/1P4pp/8/8/8/8/8/4K3 w - -", "b7b8q", "b8=Q#"),
        ] {
            let position: Position = fen.parse().unwrap();
            assert_eq!(write(&position, position.find_move(uci).unwrap()), expected);
        }
    }
}
