//! Forsyth–Edwards notation, with X-FEN and Shredder castling.

use std::fmt::{self, Write};
use std::str::FromStr;

use crate::{Army, Color, File, ImpossiblePosition, Piece, Position, Rank, Rules, Square};

/// Why a text is not the FEN of a position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FenError {
    /// There are too few fields, or too many.
    #[error("a FEN has 4 to 6 fields, and this has {0}")]
    Fields(usize),
    /// The board does not have eight ranks.
    #[error("a board has 8 ranks, and this has {0}")]
    Ranks(usize),
    /// A rank does not have eight squares.
    #[error("rank {0} has {1} squares and needs 8")]
    RankWidth(Rank, usize),
    /// A character of the board means nothing.
    #[error("{1:?} on rank {0} is neither a man nor a count of empty squares")]
    Man(Rank, char),
    /// A field after the board is malformed.
    #[error("{found:?} is not {expected}")]
    Field {
        /// The field's text.
        found: String,
        /// What belongs there.
        expected: &'static str,
    },
    /// A castling right lacks its king or its rook.
    #[error("the castling right {0:?} needs a king and a rook on their home rank")]
    Castling(char),
    /// The text is well formed, but the men cannot stand so.
    #[error(transparent)]
    Impossible(#[from] ImpossiblePosition),
}

impl FromStr for Position {
    type Err = FenError;

    fn from_str(text: &str) -> Result<Self, FenError> {
        let fields: Vec<&str> = text.trim().trim_end_matches(';').split_whitespace().collect();
        let (&[board, side, castling, en_passant, ref counters @ ..], ..=6) =
            (&fields[..], fields.len())
        else {
            return Err(FenError::Fields(fields.len()));
        };
        let mut armies = read_board(board)?;
        let side = read_field(side, "a side to move (w or b)")?;
        let en_passant = (en_passant != "-")
            .then(|| read_field(en_passant, "an en passant square (or -)"))
            .transpose()?;
        // The men are judged first, so that a missing king is not blamed on a castling right.
        Position::new(armies, side, en_passant)?;
        if castling != "-" {
            castling.chars().try_for_each(|right| read_castling(&mut armies, right))?;
        }
        let counter = |index: usize, expected| {
            counters.get(index).map_or(Ok(0), |text| read_field::<u32>(text, expected))
        };
        Ok(Position::new(armies, side, en_passant)?
            .with_counters(counter(0, "a halfmove clock")?, counter(1, "a move number")?.max(1)))
    }
}

fn read_field<T: FromStr>(text: &str, expected: &'static str) -> Result<T, FenError> {
    text.parse().map_err(|_| FenError::Field { found: text.to_owned(), expected })
}

fn read_board(text: &str) -> Result<[Army; 2], FenError> {
    let rows: Vec<&str> = text.split('/').collect();
    if rows.len() != Rank::NUM {
        return Err(FenError::Ranks(rows.len()));
    }
    let mut armies = [Army::default(); 2];
    for (row, rank) in rows.into_iter().zip(Rank::ALL.into_iter().rev()) {
        let mut width = 0;
        for letter in row.chars() {
            if let Some(empty @ 1..) = letter.to_digit(10) {
                width += empty as usize;
                continue;
            }
            let piece = Piece::try_from(letter.to_ascii_lowercase())
                .map_err(|_| FenError::Man(rank, letter))?;
            if let Some(file) = File::try_index(width) {
                armies[color_of(letter) as usize].put(piece, Square::new(file, rank));
            }
            width += 1;
        }
        if width != File::NUM {
            return Err(FenError::RankWidth(rank, width));
        }
    }
    Ok(armies)
}

fn read_castling(armies: &mut [Army; 2], right: char) -> Result<(), FenError> {
    let color = color_of(right);
    let army = &mut armies[color as usize];
    let (king, home) = (army.king(), Rank::First.relative_to(color));
    let mut rooks = (army.of(Piece::Rook) & home.bitboard()).iter();
    let rook = match right.to_ascii_lowercase() {
        'k' => rooks.last().filter(|&rook| rook > king),
        'q' => rooks.next().filter(|&rook| rook < king),
        file @ 'a'..='h' => rooks.find(|rook| char::from(rook.file()) == file),
        _ => {
            let expected = "a castling right (K, Q, k, q or a file's letter)";
            return Err(FenError::Field { found: right.to_string(), expected });
        }
    };
    army.allow_castling(rook.filter(|_| king.rank() == home).ok_or(FenError::Castling(right))?);
    Ok(())
}

fn color_of(letter: char) -> Color {
    if letter.is_ascii_uppercase() { Color::White } else { Color::Black }
}

fn in_case_of(color: Color, letter: char) -> char {
    if color == Color::White { letter.to_ascii_uppercase() } else { letter }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for rank in Rank::ALL.into_iter().rev() {
            let men = File::ALL.map(|file| self.man_on(Square::new(file, rank)));
            for run in men.chunk_by(|a, b| a.is_none() && b.is_none()) {
                match run[0] {
                    Some((color, piece)) => f.write_char(in_case_of(color, piece.into()))?,
                    None => write!(f, "{}", run.len())?,
                }
            }
            f.write_char(if rank == Rank::First { ' ' } else { '/' })?;
        }
        let castling: String = Color::ALL
            .into_iter()
            .flat_map(|color| castling_letters(self.army(color), color))
            .collect();
        let castling = if castling.is_empty() { "-" } else { &castling };
        let en_passant = self.en_passant().map_or("-".to_owned(), |square| square.to_string());
        let (side, clock) = (self.side_to_move(), self.reversible_plies());
        write!(f, "{side} {castling} {en_passant} {clock} {}", self.move_number())
    }
}

/// `K` and `Q` name the outermost rooks. An inner rook goes by its file.
fn castling_letters(army: &Army, color: Color) -> impl Iterator<Item = char> {
    let rooks = army.of(Piece::Rook) & Rank::First.relative_to(color).bitboard();
    let rights: Vec<Square> = army.castling_rooks().iter().collect();
    rights.into_iter().rev().map(move |rook| {
        let letter = if rook > army.king() && rooks.iter().last() == Some(rook) {
            'k'
        } else if rook < army.king() && rooks.next_square() == Some(rook) {
            'q'
        } else {
            rook.file().into()
        };
        in_case_of(color, letter)
    })
}
