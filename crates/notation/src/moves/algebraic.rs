//! Short and long algebraic notation, and the UCI form, which is read as a sparse long one.

use kriegbench_board::{BitBoard, Castling, File, MoveInfo, Piece, Rank, Rules, Unit};

use super::Pattern;
use super::spelling::{letter, one_of, piece_of, take_first, take_last, write_square};

fn file_of(symbol: u8) -> Option<File> {
    File::try_index(symbol.wrapping_sub(b'a').into())
}

pub(super) fn rank_of(symbol: u8) -> Option<Rank> {
    Rank::try_index(symbol.wrapping_sub(b'1').into())
}

#[inline]
pub(super) fn read(mut symbols: &[u8]) -> Option<Pattern> {
    let symbols = &mut symbols;
    let mut pattern = Pattern::ANY;
    pattern.merges = take_last(symbols, one_of(b"M")).is_some();
    if let [rest @ .., b'/', split @ b'a'..=b'z'] = symbols {
        pattern.unit = Some(Unit::lone(piece_of(split.to_ascii_uppercase())?));
        *symbols = rest;
    }
    pattern.promotion = take_promotion(symbols);
    let rank = take_last(symbols, rank_of);
    let file = take_last(symbols, file_of)?;
    pattern.targets = file.bitboard() & rank.map_or(BitBoard::FULL, Rank::bitboard);
    if take_last(symbols, one_of(b"x-")) == Some(b'x') {
        pattern.captures = Some(true);
    }
    let from_rank = take_last(symbols, rank_of);
    let from_file = take_last(symbols, file_of);
    pattern.origins = from_file.map_or(BitBoard::FULL, File::bitboard)
        & from_rank.map_or(BitBoard::FULL, Rank::bitboard);

    // People type small letters, but `b` is always the file.
    let named = take_first(symbols, |symbol| {
        piece_of(if symbol == b'b' { symbol } else { symbol.to_ascii_uppercase() })
    });
    match (named, take_first(symbols, piece_of)) {
        _ if !symbols.is_empty() => return None,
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
    if rank.is_some() || is_file_to_file { Some(pattern) } else { None }
}

/// Takes `=Q`, `/Q`, `(Q)`, `Q` or UCI's `q` off the end.
#[inline]
pub(super) fn take_promotion(symbols: &mut &[u8]) -> Option<Piece> {
    let (rest, symbol) = match **symbols {
        [ref rest @ .., b'(', symbol, b')'] | [ref rest @ .., b'=' | b'/', symbol] => {
            (rest, symbol)
        }
        [.., b'1' | b'8', symbol] | [.., b'a'..=b'h', symbol @ b'A'..=b'Z'] => {
            (&symbols[..symbols.len() - 1], symbol)
        }
        _ => return None,
    };
    let piece = piece_of(symbol.to_ascii_uppercase())
        .filter(|piece| !matches!(piece, Piece::Pawn | Piece::King))?;
    *symbols = rest;
    Some(piece)
}

/// The squares of the other units of its kind that could go where `info` goes.
#[inline]
pub(super) fn ambiguous_origins<P: Rules>(position: &P, info: &MoveInfo) -> BitBoard {
    let mut other_origins = BitBoard::EMPTY;
    if !matches!(info.unit, Unit { piece: Piece::Pawn | Piece::King, partner: None, .. }) {
        position.for_each_move_near(info.to.bitboard(), |mv| {
            let other = position.move_info(mv);
            if other.to == info.to && other.unit == info.unit {
                other_origins |= other.from.bitboard();
            }
        });
    }
    other_origins - info.from.bitboard()
}

#[inline]
pub(crate) fn write_short(text: &mut String, info: &MoveInfo, other_origins: BitBoard) {
    if let Some(castling) = info.castling {
        return write_castling(text, castling);
    }
    write_unit(text, info);
    let file = info.from.file();
    let rank = info.from.rank();
    let is_pawn_capture = info.unit == Unit::lone(Piece::Pawn) && file != info.to.file();
    let shares_file = !other_origins.is_disjoint(file.bitboard());
    let shares_rank = !other_origins.is_disjoint(rank.bitboard());
    let needs_file = !other_origins.is_empty() && (!shares_file || shares_rank);
    if is_pawn_capture || needs_file {
        text.push(file.into());
    }
    if shares_file {
        text.push(rank.into());
    }
    if is_pawn_capture || info.victim.is_some() {
        text.push('x');
    }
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
        for piece in info.unit.men() {
            text.push(letter(piece));
        }
    }
}

#[inline]
fn write_target(text: &mut String, info: &MoveInfo) {
    write_square(text, info.to);
    if let Some(piece) = info.promotion {
        text.extend(['=', letter(piece)]);
    }
    if info.merges {
        text.push('M');
    }
}
