//! Forsyth–Edwards notation, with X-FEN and Shredder castling. A merged piece is its two letters
//! in round brackets.

use std::fmt::{self, Write};
use std::str::FromStr;

use crate::diagram::Diagram;
use crate::{Army, Color, File, ImpossiblePosition, Piece, Rank, Square, Unit};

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
    /// Brackets hold something else than a merged piece.
    #[error(
        "on rank {0}, a merged piece must be two men of one side in brackets, such as (QN), and no king"
    )]
    Merged(Rank),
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

/// Reads merged pieces only where men can merge.
pub(crate) fn read(text: &str, merges: bool) -> Result<Diagram, FenError> {
    let fields: Vec<&str> = text.trim().trim_end_matches(';').split_whitespace().collect();
    let wrong_count = FenError::Fields(fields.len());
    let &[board, side, castling, en_passant, ref counters @ ..] = &fields[..] else {
        return Err(wrong_count);
    };
    if counters.len() > 2 {
        return Err(wrong_count);
    }
    let mut diagram = read_board(board, merges)?;
    diagram.side_to_move = read_field(side, "a side to move (w or b)")?;
    if en_passant != "-" {
        diagram.en_passant = Some(read_field(en_passant, "an en passant square (or -)")?);
    }
    // Before the castling rights, so that a missing king is not blamed on one.
    diagram.validate_kings()?;
    if castling != "-" {
        for right in castling.chars() {
            read_castling(&mut diagram, right)?;
        }
    }
    let counter = |index: usize, expected| {
        counters.get(index).map_or(Ok(0), |text| read_field::<u32>(text, expected))
    };
    diagram.reversible_plies = counter(0, "a halfmove clock")?;
    diagram.move_number = counter(1, "a move number")?.max(1);
    Ok(diagram)
}

fn read_field<T: FromStr>(text: &str, expected: &'static str) -> Result<T, FenError> {
    text.parse().map_err(|_| FenError::Field { found: text.to_owned(), expected })
}

fn read_board(text: &str, merges: bool) -> Result<Diagram, FenError> {
    let rows: Vec<&str> = text.split('/').collect();
    if rows.len() != Rank::NUM {
        return Err(FenError::Ranks(rows.len()));
    }
    let mut diagram = Diagram::EMPTY;
    for (row, rank) in rows.into_iter().zip(Rank::ALL.into_iter().rev()) {
        let mut width = 0;
        let mut letters = row.chars();
        while let Some(letter) = letters.next() {
            if let Some(empty @ 1..) = letter.to_digit(10) {
                width += empty as usize;
                continue;
            }
            let (color, unit) = if letter == '(' && merges {
                read_merged(&mut letters).ok_or(FenError::Merged(rank))?
            } else {
                let piece = piece_of(letter).ok_or(FenError::Man(rank, letter))?;
                (color_of(letter), Unit::lone(piece))
            };
            if let Some(file) = File::try_index(width) {
                diagram.put(color, unit, Square::new(file, rank));
            }
            width += 1;
        }
        if width != File::NUM {
            return Err(FenError::RankWidth(rank, width));
        }
    }
    Ok(diagram)
}

fn read_merged(letters: &mut impl Iterator<Item = char>) -> Option<(Color, Unit)> {
    let one = letters.next()?;
    let other = letters.next()?;
    if letters.next()? != ')' || color_of(one) != color_of(other) {
        return None;
    }
    let unit = Unit::merged(piece_of(one)?, piece_of(other)?);
    if unit.has(Piece::King) {
        return None;
    }
    Some((color_of(one), unit))
}

fn piece_of(letter: char) -> Option<Piece> {
    letter.to_ascii_lowercase().try_into().ok()
}

fn read_castling(diagram: &mut Diagram, right: char) -> Result<(), FenError> {
    let color = color_of(right);
    let rooks = diagram.of(color, Piece::Rook);
    let army = &mut diagram.armies[color as usize];
    let king = army.king();
    let home = Rank::First.relative_to(color);
    let mut rooks = (rooks & home.bitboard()).iter();
    let rook = match right.to_ascii_lowercase() {
        'k' => rooks.last().filter(|&rook| rook > king),
        'q' => rooks.next().filter(|&rook| rook < king),
        file @ 'a'..='h' => rooks.find(|rook| char::from(rook.file()) == file),
        _ => {
            let expected = "a castling right (K, Q, k, q or a file's letter)";
            return Err(FenError::Field { found: right.to_string(), expected });
        }
    };
    match rook {
        Some(rook) if king.rank() == home => army.allow_castling(rook),
        _ => return Err(FenError::Castling(right)),
    }
    Ok(())
}

fn color_of(letter: char) -> Color {
    if letter.is_ascii_uppercase() { Color::White } else { Color::Black }
}

fn in_case_of(color: Color, letter: char) -> char {
    if color == Color::White { letter.to_ascii_uppercase() } else { letter }
}

impl fmt::Display for Diagram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for rank in Rank::ALL.into_iter().rev() {
            let men = File::ALL.map(|file| self.unit_on(Square::new(file, rank)));
            for run in men.chunk_by(|a, b| a.is_none() && b.is_none()) {
                match run[0] {
                    Some((color, Unit { piece, partner: None })) => {
                        f.write_char(in_case_of(color, piece.into()))?
                    }
                    Some((color, merged)) => {
                        f.write_char('(')?;
                        for piece in merged.men() {
                            f.write_char(in_case_of(color, piece.into()))?;
                        }
                        f.write_char(')')?;
                    }
                    None => write!(f, "{}", run.len())?,
                }
            }
            f.write_char(if rank == Rank::First { ' ' } else { '/' })?;
        }
        let castling: String =
            Color::ALL.into_iter().flat_map(|color| castling_letters(self, color)).collect();
        let castling = if castling.is_empty() { "-" } else { &castling };
        let en_passant = self.en_passant.map_or("-".to_owned(), |square| square.to_string());
        let side = self.side_to_move;
        let clock = self.reversible_plies;
        write!(f, "{side} {castling} {en_passant} {clock} {}", self.move_number)
    }
}

/// `K` and `Q` name the outermost rooks. An inner rook goes by its file.
fn castling_letters(diagram: &Diagram, color: Color) -> impl Iterator<Item = char> {
    let army: &Army = &diagram.armies[color as usize];
    let rooks = diagram.of(color, Piece::Rook) & Rank::First.relative_to(color).bitboard();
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
