//! ICCF numeric notation: file and rank as digits, and a fifth digit for a promotion.

use kriegbench_board::{File, MoveInfo, Piece, Rank, Square, attacks};

use super::Pattern;

const PROMOTIONS: [Piece; 4] = [Piece::Queen, Piece::Rook, Piece::Bishop, Piece::Knight];

pub(super) fn read(symbols: &[u8]) -> Option<Pattern> {
    let index = |digit: u8| usize::from(digit.wrapping_sub(b'1'));
    let square = |file, rank| {
        Some(Square::new(File::try_index(index(file))?, Rank::try_index(index(rank))?).bitboard())
    };
    let ([a, b, b'-', c, d, ref rest @ ..] | [a, b, c, d, ref rest @ ..]) = *symbols else {
        return None;
    };
    let promotion = match *rest {
        [] => None,
        [digit] => Some(*PROMOTIONS.get(index(digit))?),
        _ => return None,
    };
    Some(Pattern { origins: square(a, b)?, targets: square(c, d)?, promotion, ..Pattern::ANY })
}

pub(crate) fn write(text: &mut String, info: &MoveInfo) {
    // In Chess960 a castling king may take one step or none, and is then said to go to its rook.
    let is_short = info.from == info.to || attacks::king(info.from).has(info.to);
    let to = match info.castling {
        Some(castling) if is_short => castling.rook,
        _ => info.to,
    };
    let squares = [info.from, to]
        .into_iter()
        .flat_map(|square| [square.file() as usize, square.rank() as usize]);
    let promotion = PROMOTIONS.iter().position(|&piece| Some(piece) == info.promotion);
    text.extend(squares.chain(promotion).map(|index| char::from(b'1' + index as u8)));
}
