//! Short algebraic notation.
//!
//! ```
//! use kriegbench_board::{Position, Rules};
//! use kriegbench_notation::san;
//!
//! let position = Position::start();
//! assert_eq!(san::write(&position, position.find_move("g1f3").unwrap()), "Nf3");
//! ```

use kriegbench_board::{
    Army, BitBoard, Castling, Color, File, Move, Piece, Position, Rank, Rules, Square, attacks,
};

/// The strict SAN of a legal move.
pub fn write(position: &Position, mv: Move) -> String {
    let army = position.army(position.side_to_move());
    let mut text = match (army.castling(mv), army.piece_on(mv.from)) {
        (Some(castling), _) => castling_text(castling).to_owned(),
        (None, piece) => {
            let piece = piece.unwrap_or(Piece::Pawn);
            let able = army
                .of(piece)
                .iter()
                .filter(|&from| position.is_legal(Move { from, ..mv }))
                .collect();
            ordinary(piece, mv, position.victim(mv).is_some(), able)
        }
    };
    let mut next = *position;
    next.play(mv);
    if !next.checkers().is_empty() {
        text.push(if next.has_legal_move() { '+' } else { '#' });
    }
    text
}

/// A Kriegspiel attempt as SAN that only its maker's men bear on: no capture by a piece, no check.
pub fn write_attempt(army: &Army, color: Color, mv: Move) -> String {
    if let Some(castling) = army.castling(mv) {
        return castling_text(castling).to_owned();
    }
    let piece = army.piece_on(mv.from).unwrap_or(Piece::Pawn);
    let rivals = attacks::of(piece, color, mv.to, army.men()) & army.of(piece);
    ordinary(piece, mv, piece == Piece::Pawn && mv.from.file() != mv.to.file(), rivals)
}

fn castling_text(castling: Castling) -> &'static str {
    if castling.is_short() { "O-O" } else { "O-O-O" }
}

/// `able` are the men of its kind that could go to the same square.
fn ordinary(piece: Piece, mv: Move, captures: bool, able: BitBoard) -> String {
    let rivals = able - mv.from.bitboard();
    let prefix = match piece {
        Piece::Pawn if captures => mv.from.file().to_string(),
        Piece::Pawn => String::new(),
        _ if rivals.is_empty() => letter(piece).to_string(),
        _ if rivals.is_disjoint(mv.from.file().bitboard()) => {
            format!("{}{}", letter(piece), mv.from.file())
        }
        _ if rivals.is_disjoint(mv.from.rank().bitboard()) => {
            format!("{}{}", letter(piece), mv.from.rank())
        }
        _ => format!("{}{}", letter(piece), mv.from),
    };
    let promotion = mv.promotion.map(|piece| format!("={}", letter(piece))).unwrap_or_default();
    format!("{prefix}{}{}{promotion}", if captures { "x" } else { "" }, mv.to)
}

/// Why a text names no one move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SanError {
    /// It does not have the form of a move.
    #[error("is not a move in algebraic notation")]
    Unreadable,
    /// No legal move fits it.
    #[error("is not a legal move")]
    Illegal,
    /// These legal moves all fit it.
    #[error("could be {}", .0.join(" or "))]
    Ambiguous(Vec<String>),
}

/// Reads a move in short or long algebraic notation or in UCI form. It is generous with spelling,
/// and never guesses between two moves.
///
/// # Errors
/// Unless exactly one legal move fits.
pub fn read(position: &Position, text: &str) -> Result<Move, SanError> {
    let army = position.army(position.side_to_move());
    let text = text.trim_end_matches(['+', '#', '!', '?']).trim_end_matches("e.p.");
    let marks: String = text.chars().filter(|mark| !"x:-–‑=".contains(*mark)).collect();
    let mut fitting = position.sorted_moves();
    match marks.replace(['0', 'o'], "O").as_str() {
        castles @ ("OO" | "OOO") => fitting.retain(|&mv| {
            army.castling(mv).is_some_and(|castling| castling.is_short() == (castles == "OO"))
        }),
        _ => {
            let pattern = Pattern::read(&marks).ok_or(SanError::Unreadable)?;
            fitting.retain(|&mv| pattern.fits(army, mv));
        }
    }
    match fitting[..] {
        [mv] => Ok(mv),
        [] => Err(SanError::Illegal),
        _ => Err(SanError::Ambiguous(fitting.iter().map(|&mv| write(position, mv)).collect())),
    }
}

/// What a text says of a move.
struct Pattern {
    piece: Option<Piece>,
    origins: BitBoard,
    to: Square,
    promotion: Option<Piece>,
}

impl Pattern {
    fn read(marks: &str) -> Option<Self> {
        let piece_of = |letter: char| Piece::try_from(letter.to_ascii_lowercase()).ok();
        let mut marks: Vec<char> = marks.chars().collect();
        let promotion = marks
            .pop_if(|last| last.is_alphabetic())
            .map(piece_of)
            .map_or(Some(None), |piece| piece.map(Some))?;
        let (rank, file) = (marks.pop()?.try_into().ok()?, marks.pop()?.try_into().ok()?);
        let mut pattern =
            Self { piece: None, origins: BitBoard::FULL, to: Square::new(file, rank), promotion };
        for (index, mark) in marks.into_iter().enumerate() {
            match (File::try_from(mark), Rank::try_from(mark)) {
                (Ok(file), _) => pattern.origins &= file.bitboard(),
                (_, Ok(rank)) => pattern.origins &= rank.bitboard(),
                _ if index == 0 && mark.is_uppercase() => pattern.piece = Some(piece_of(mark)?),
                _ => return None,
            }
        }
        // With no letter it is a pawn's move, unless a whole origin square says whose it is.
        if pattern.piece.is_none() && pattern.origins.len() > 1 {
            pattern.piece = Some(Piece::Pawn);
            if pattern.origins == BitBoard::FULL {
                pattern.origins = file.bitboard();
            }
        }
        Some(pattern)
    }

    fn fits(&self, army: &Army, mv: Move) -> bool {
        let is_same_castling = self.origins.len() == 1
            && army.castling(mv).is_some()
            && army.castling(Move { to: self.to, ..mv }) == army.castling(mv);
        let is_same_target =
            if army.castling(mv).is_some() { is_same_castling } else { mv.to == self.to };
        is_same_target
            && self.origins.has(mv.from)
            && mv.promotion == self.promotion
            && self.piece.is_none_or(|piece| army.of(piece).has(mv.from))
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
            let mv = position.find_move(uci).unwrap();
            assert_eq!(write(&position, mv), expected);
            assert_eq!([expected, uci].map(|text| read(&position, text)), [Ok(mv), Ok(mv)]);
        }
    }

    #[test]
    fn reading_is_generous_and_never_guesses() {
        let position: Position = "r3k3/1P6/8/3pP3/8/2N3N1/1b6/2B1K2R w Kq d6".parse().unwrap();
        let uci = |text| read(&position, text).map(|mv| mv.to_string());
        for (text, expected) in [
            ("0-0", "e1g1"),
            ("e1h1", "e1g1"),
            ("ed6", "e5d6"),
            ("b8Q+", "b7b8q"),
            ("Nc3-e4!?", "c3e4"),
            ("B:b2", "c1b2"),
        ] {
            assert_eq!(uci(text).unwrap(), expected, "{text}");
        }
        assert_eq!(uci("Ne4").unwrap_err().to_string(), "could be Nce4 or Nge4");
        for text in ["d6", "b8", "Kg1", "O-O-O"] {
            assert_eq!(uci(text), Err(SanError::Illegal), "{text}");
        }
        assert_eq!(uci("Sicilian"), Err(SanError::Unreadable));
    }
}
