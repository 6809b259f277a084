//! `position`.

use kriegbench_board::{Chess960, Color, Rules};

use crate::Dialect;

/// The `position` command of a game in which no move has been made.
pub(crate) fn write_start<P: Rules>(start: &P, dialect: Dialect) -> String {
    let fen = start.to_string();
    if dialect == Dialect::Chess960 {
        format!("position fen {}", shredder_fen(&fen).unwrap_or(fen))
    } else if fen == P::start().to_string() {
        "position startpos".to_owned()
    } else {
        format!("position fen {fen}")
    }
}

/// `fen` with each castling right as its rook's file. Some engines take `KQkq` to mean the rooks in
/// the corners.
pub fn shredder_fen(fen: &str) -> Option<String> {
    let Chess960(position) = fen.parse().ok()?;
    let mut rights = String::new();
    for color in Color::ALL {
        let rooks: Vec<_> = position.army(color).castling_rooks().iter().collect();
        for rook in rooks.into_iter().rev() {
            let file = char::from(rook.file());
            rights.push(if color == Color::White { file.to_ascii_uppercase() } else { file });
        }
    }
    let mut fields: Vec<&str> = fen.split(' ').collect();
    if !rights.is_empty() {
        *fields.get_mut(2)? = &rights;
    }
    Some(fields.join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chess960_castling_rights_are_sent_by_file() {
        for (board, given, sent) in [
            ("bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR", "KQkq", "HFhf"),
            ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR", "KQkq", "HAha"),
            ("1rk2r2/8/8/8/8/8/8/1RK2R1R", "Fq", "Fb"),
            ("1rk2r2/8/8/8/8/8/8/1RK2R1R", "-", "-"),
        ] {
            let start: Chess960 = format!("{board} w {given} - 0 1").parse().unwrap();
            let expected = format!("position fen {board} w {sent} - 0 1");
            assert_eq!(write_start(&start, Dialect::Chess960), expected);
        }
    }
}
