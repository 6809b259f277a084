//! Forsyth–Edwards notation, with X-FEN and Shredder castling. A merged piece is its two letters
//! in round brackets.

use std::str::FromStr;
use std::{array, fmt};

use arrayvec::ArrayVec;

use crate::diagram::Diagram;
use crate::{Army, BitBoard, Color, File, ImpossiblePosition, Piece, Rank, Square, Unit};

/// In the order of `Piece::ALL`.
const LETTERS: [u8; Piece::NUM] = *b"pnbrqk";
/// A board is read into a set of squares for each of White's men, then Black's, then this one.
const EMPTY_SET: usize = Color::NUM * Piece::NUM;
/// For each character of a board, its set and how many squares it stands for. A branch on the
/// character would be mispredicted.
const MEANINGS: [(u8, u8); 128] = {
    let mut meanings = [(0, 0); 128];
    let mut index = 0;
    while index < 9 {
        meanings[b'1' as usize + index] = (EMPTY_SET as u8, index as u8 + 1);
        if index < Piece::NUM {
            meanings[LETTERS[index].to_ascii_uppercase() as usize] = (index as u8, 1);
            meanings[LETTERS[index] as usize] = ((Piece::NUM + index) as u8, 1);
        }
        index += 1;
    }
    meanings
};

/// Why a text is not the FEN of a position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FenError {
    #[error("a FEN has 4 to 6 fields, and this has {0}")]
    Fields(usize),
    #[error("a board has 8 ranks, and this has {0}")]
    Ranks(usize),
    #[error("rank {0} has {1} squares and needs 8")]
    RankWidth(Rank, usize),
    #[error("{1:?} on rank {0} is neither a man nor a count of empty squares")]
    Man(Rank, char),
    #[error(
        "on rank {0}, a merged piece must be two men of one side in brackets, such as (QN), and no king"
    )]
    Merged(Rank),
    /// A field after the board is malformed.
    #[error("{found:?} is not {expected}")]
    Field { found: String, expected: &'static str },
    #[error("the castling right {0:?} needs a king and a rook on their home rank")]
    Castling(char),
    /// The text is well formed, but the men cannot stand so.
    #[error(transparent)]
    Impossible(#[from] ImpossiblePosition),
}

/// Reads merged pieces only where men can merge.
pub(crate) fn read(text: &str, merges: bool) -> Result<Diagram, FenError> {
    let mut fields = [""; 6];
    let mut count = 0;
    let mut keep = |field| {
        if let Some(slot) = fields.get_mut(count) {
            *slot = field;
        }
        count += 1;
    };
    let text = text.trim().trim_end_matches(';');
    // Books have millions of positions, and this split is several times as fast.
    if text.bytes().fold(true, |is_plain, byte| is_plain & matches!(byte, b' '..=b'~')) {
        text.split_ascii_whitespace().for_each(&mut keep);
    } else {
        text.split_whitespace().for_each(&mut keep);
    }
    let Some(&[board, side, castling, en_passant, ref counters @ ..]) = fields.get(..count) else {
        return Err(FenError::Fields(count));
    };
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
    let ranks = text.bytes().filter(|&byte| byte == b'/').count() + 1;
    if ranks != Rank::NUM {
        return Err(FenError::Ranks(ranks));
    }
    let mut sets = [BitBoard::EMPTY; EMPTY_SET + 1];
    let mut merged = Vec::new();
    let mut letters = text.chars();
    for rank in Rank::ALL.into_iter().rev() {
        let mut width = 0;
        while let Some(letter) = letters.next().filter(|&letter| letter != '/') {
            // A rank that is too wide is refused below.
            let square = Square::new(File::index(width % File::NUM), rank);
            if let Some(&(set, squares @ 1..)) = MEANINGS.get(letter as usize) {
                sets[usize::from(set)] |= square.bitboard();
                width += usize::from(squares);
            } else if letter == '(' && merges {
                merged.push((read_merged(&mut letters).ok_or(FenError::Merged(rank))?, square));
                width += 1;
            } else {
                return Err(FenError::Man(rank, letter));
            }
        }
        if width != File::NUM {
            return Err(FenError::RankWidth(rank, width));
        }
    }
    let army = |color| Army::of_men(array::from_fn(|piece| sets[color * Piece::NUM + piece]));
    let mut diagram = Diagram { armies: array::from_fn(army), ..Diagram::EMPTY };
    for ((color, unit), square) in merged {
        diagram.put(color, unit, square);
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
        let men = letters_by_square(&self.armies);
        let partners = letters_by_square(&self.partners);
        // A merged piece takes four letters.
        let mut text = ArrayVec::<u8, { 5 * Square::NUM }>::new();
        for rank in Rank::ALL.into_iter().rev() {
            let mut next_file = 0;
            for square in self.occupied() & rank.bitboard() {
                push_gap(&mut text, square.file() as u8 - next_file);
                match (men[square as usize], partners[square as usize]) {
                    (man, 0) => text.push(man),
                    (man, partner) => text.extend([b'(', man, partner, b')']),
                }
                next_file = square.file() as u8 + 1;
            }
            push_gap(&mut text, File::NUM as u8 - next_file);
            text.push(if rank == Rank::First { b' ' } else { b'/' });
        }
        text.extend([char::from(self.side_to_move) as u8, b' ']);
        let before_rights = text.len();
        for color in Color::ALL {
            text.extend(castling_letters(self, color).map(|letter| letter as u8));
        }
        if text.len() == before_rights {
            text.push(b'-');
        }
        text.push(b' ');
        match self.en_passant {
            Some(square) => text.extend([b'a' + square.file() as u8, b'1' + square.rank() as u8]),
            None => text.push(b'-'),
        }
        let mut digits = itoa::Buffer::new();
        for counter in [self.reversible_plies, self.move_number] {
            text.push(b' ');
            text.extend(digits.format(counter).bytes());
        }
        f.write_str(str::from_utf8(&text).map_err(|_| fmt::Error)?)
    }
}

/// 0 for an empty square.
fn letters_by_square(armies: &[Army; Color::NUM]) -> [u8; Square::NUM] {
    let mut letters = [0; Square::NUM];
    for (color, army) in Color::ALL.into_iter().zip(armies) {
        for (piece, letter) in Piece::ALL.into_iter().zip(LETTERS) {
            for square in army.of(piece) {
                letters[square as usize] = in_case_of(color, letter.into()) as u8;
            }
        }
    }
    letters
}

/// Adds the digit of any empty squares. It has no branch, which would be mispredicted.
fn push_gap<const N: usize>(text: &mut ArrayVec<u8, N>, squares: u8) {
    text.push(b'0' + squares);
    text.truncate(text.len() - usize::from(squares == 0));
}

/// `K` and `Q` name the outermost rooks. An inner rook goes by its file.
fn castling_letters(diagram: &Diagram, color: Color) -> impl Iterator<Item = char> {
    let army: &Army = &diagram.armies[color as usize];
    let rooks = diagram.of(color, Piece::Rook) & Rank::First.relative_to(color).bitboard();
    let rights: ArrayVec<Square, { File::NUM }> = army.castling_rooks().iter().collect();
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
