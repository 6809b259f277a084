//! Random starts of the endings, all of them won in orthodox chess.

use kriegbench_board::{Army, Color, File, Piece, Position, Rank, Rules, Square, attacks};
use kriegbench_engine::Rng;

/// `side` has `men` besides its king, and the move. The other king is bare, or has a pawn beside it.
pub(super) fn random_start(
    men: &[Piece],
    against_pawn: bool,
    side: Color,
    rng: &mut Rng,
) -> Position {
    loop {
        if let Some(position) = try_start(men, against_pawn, rng) {
            return if side == Color::White { position } else { position.mirrored() };
        }
    }
}

fn try_start(men: &[Piece], against_pawn: bool, rng: &mut Rng) -> Option<Position> {
    let mut random_square = || Square::index(rng.index(Square::NUM));
    let king = random_square();
    let their_king = random_square();
    let mut white = Army::default();
    white.put(Piece::King, king);
    for &piece in men {
        let square = random_square();
        // The other king starts out of reach of every man, so that none is lost by force.
        let is_near = attacks::of_kings(attacks::king(their_king)).has(square);
        if white.men().has(square)
            || is_near
            || (piece == Piece::Pawn && !is_key_square(king, square))
        {
            return None;
        }
        white.put(piece, square);
    }
    let colours =
        white.of(Piece::Bishop).iter().map(|square| square.file() as u8 + square.rank() as u8);
    let has_like_bishops = white.of(Piece::Bishop).len() == 2 && colours.sum::<u8>() % 2 == 0;
    if has_like_bishops || their_king == king {
        return None;
    }
    let mut black = Army::default();
    black.put(Piece::King, their_king);
    if against_pawn {
        let pawn = random_square();
        let is_clear = attacks::king(pawn).is_disjoint(white.men()) && !white.men().has(pawn);
        if !attacks::king(their_king).has(pawn) || !is_clear || !is_stopped(pawn, king) {
            return None;
        }
        black.put(Piece::Pawn, pawn);
    }
    Position::new([white, black], Color::White, None).ok().filter(|start| start.outcome().is_none())
}

/// Whether a king on `king` wins for White's pawn on `pawn` against any defence: it stands two ranks
/// ahead of a pawn in its own half, which is no rook's pawn.
fn is_key_square(king: Square, pawn: Square) -> bool {
    (Rank::Second..=Rank::Fourth).contains(&pawn.rank())
        && !matches!(pawn.file(), File::A | File::H)
        && king.rank() as u8 == pawn.rank() as u8 + 2
        && (king.file() as u8).abs_diff(pawn.file() as u8) <= 1
}

/// Whether White's `king` gets before Black's `pawn` in good time: the pawn has come one rank at most,
/// and the king is at least two ranks ahead of it.
fn is_stopped(pawn: Square, king: Square) -> bool {
    matches!(pawn.rank(), Rank::Sixth | Rank::Seventh) && king.rank() as u8 + 2 <= pawn.rank() as u8
}
