//! Short and long algebraic notation, and the UCI form, which is read as a sparse long one.

use kriegbench_board::{BitBoard, Castling, File, MoveInfo, Piece, Rank, Rules, Unit};

use super::Pattern;
use super::spelling::{letter, one_of, piece_of, take_first, take_last, write_square};

fn file_of(mark: u8) -> Option<File> {
    File::try_index(mark.wrapping_sub(b'a').into())
}

pub(super) fn rank_of(mark: u8) -> Option<Rank> {
    Rank::try_index(mark.wrapping_sub(b'1').into())
}

#[inline]
pub(super) fn read(mut marks: &[u8]) -> Option<Pattern> {
    let (marks, mut pattern) = (&mut marks, Pattern::ANY);
    pattern.merges = take_last(marks, one_of(b"M")).is_some();
    if let [rest @ .., b'/', split @ b'a'..=b'z'] = marks {
        (pattern.unit, *marks) = (Some(Unit::lone(piece_of(split.to_ascii_uppercase())?)), rest);
    }
    pattern.promotion = take_promotion(marks);
    let rank = take_last(marks, rank_of);
    let file = take_last(marks, file_of)?;
    pattern.targets = file.bitboard() & rank.map_or(BitBoard::FULL, Rank::bitboard);
    pattern.captures = take_last(marks, one_of(b"x-")).filter(|&mark| mark == b'x').map(|_| true);
    let from_rank = take_last(marks, rank_of);
    let from_file = take_last(marks, file_of);
    pattern.origins = from_file.map_or(BitBoard::FULL, File::bitboard)
        & from_rank.map_or(BitBoard::FULL, Rank::bitboard);

    // People type small letters, but `b` is always the file.
    let named = take_first(marks, |mark| {
        piece_of(if mark == b'b' { mark } else { mark.to_ascii_uppercase() })
    });
    match (named, take_first(marks, piece_of)) {
        _ if !marks.is_empty() => return None,
        (Some(one), Some(other)) => pattern.unit = Some(Unit::merged(one, other)),
        (Some(piece), None) => pattern.unit = Some(Unit::lone(piece)),
        // With no letter it is a pawn's move, unless a whole origin square says whose it is.
        _ if pattern.origins.len() > 1 => pattern.unit = Some(Unit::lone(Piece::Pawn)),
        _ => {}
    }
    let is_pawn = pattern.unit == Some(Unit::lone(Piece::Pawn));
    if is_pawn && from_file.is_none() && pattern.captures.is_none() {
        pattern.origins &= file.bitboard();
    }
    // Only a pawn's capture can do without a rank, as in `fe`.
    let is_file_to_file = is_pawn
        && from_rank.is_none()
        && from_file.is_some_and(|from| !from.adjacent().is_disjoint(file.bitboard()));
    (rank.is_some() || is_file_to_file).then_some(pattern)
}

/// Takes `=Q`, `/Q`, `(Q)`, `Q` or UCI's `q` off the end.
#[inline]
pub(super) fn take_promotion(marks: &mut &[u8]) -> Option<Piece> {
    let (rest, mark) = match **marks {
        [ref rest @ .., b'(', mark, b')'] | [ref rest @ .., b'=' | b'/', mark] => (rest, mark),
        [.., b'1' | b'8', mark] | [.., b'a'..=b'h', mark @ b'A'..=b'Z'] => {
            (&marks[..marks.len() - 1], mark)
        }
        _ => return None,
    };
    let piece = piece_of(mark.to_ascii_uppercase())
        .filter(|piece| !matches!(piece, Piece::Pawn | Piece::King))?;
    *marks = rest;
    Some(piece)
}

/// The squares of the other units of its kind that could go where `info` goes.
#[inline]
pub(super) fn rivals<P: Rules>(position: &P, info: &MoveInfo) -> BitBoard {
    let mut rivals = BitBoard::EMPTY;
    if !matches!(info.unit, Unit { piece: Piece::Pawn | Piece::King, partner: None, .. }) {
        position.for_each_move_near(info.to.bitboard(), |mv| {
            let other = position.move_info(mv);
            if other.to == info.to && other.unit == info.unit {
                rivals |= other.from.bitboard();
            }
        });
    }
    rivals - info.from.bitboard()
}

#[inline]
pub(crate) fn write_short(text: &mut String, info: &MoveInfo, rivals: BitBoard) {
    if let Some(castling) = info.castling {
        return write_castling(text, castling);
    }
    write_unit(text, info);
    let (file, rank) = (info.from.file(), info.from.rank());
    let is_pawn_capture = info.unit == Unit::lone(Piece::Pawn) && file != info.to.file();
    let shares_file = !rivals.is_disjoint(file.bitboard());
    if is_pawn_capture
        || (!rivals.is_empty() && (!shares_file || !rivals.is_disjoint(rank.bitboard())))
    {
        text.push(file.into());
    }
    text.extend(shares_file.then_some(char::from(rank)));
    text.extend((is_pawn_capture || info.victim.is_some()).then_some('x'));
    write_target(text, info);
}

pub(crate) fn write_long(text: &mut String, info: &MoveInfo) {
    if let Some(castling) = info.castling {
        return write_castling(text, castling);
    }
    write_unit(text, info);
    write_square(text, info.from);
    text.push(if info.victim.is_some() { 'x' } else { '-' });
    write_target(text, info);
}

pub(super) fn write_castling(text: &mut String, castling: Castling) {
    text.push_str(if castling.is_short() { "O-O" } else { "O-O-O" });
}

#[inline]
fn write_unit(text: &mut String, info: &MoveInfo) {
    if info.splits || info.unit != Unit::lone(Piece::Pawn) {
        info.unit.men().for_each(|piece| text.push(letter(piece)));
    }
}

#[inline]
fn write_target(text: &mut String, info: &MoveInfo) {
    write_square(text, info.to);
    if let Some(piece) = info.promotion {
        text.extend(['=', letter(piece)]);
    }
    text.extend(info.merges.then_some('M'));
}
