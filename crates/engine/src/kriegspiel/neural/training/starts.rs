//! The positions from which the league's games start, besides the usual one.

use kriegbench_board::{Army, BitBoard, Color, Piece, Position, Rules, attacks};

use crate::Rng;
use crate::baseline::random_move;

const MAX_RANDOM_PLIES: u32 = 12;

/// The men besides the king that the two sides of a lopsided ending draw from.
const ATTACKERS: [Piece; 8] = {
    use Piece::{Bishop, Knight, Pawn, Queen, Rook};
    [Pawn, Pawn, Pawn, Knight, Bishop, Rook, Rook, Queen]
};
const DEFENDERS: [Piece; 8] = {
    use Piece::{Bishop, Knight, Pawn, Rook};
    [Pawn, Pawn, Pawn, Pawn, Pawn, Knight, Bishop, Rook]
};
/// How many more each side draws, sampled uniformly. The attacker also has a rook or a queen.
const MORE_ATTACKERS: [usize; 8] = [0, 0, 0, 0, 1, 2, 3, 5];
const MORE_DEFENDERS: [usize; 8] = [1, 1, 1, 1, 1, 2, 2, 3];
/// The chance that the defending king starts beside one of its men.
const HUDDLE_PROBABILITY: f64 = 0.7;
const PAWN_SQUARES: BitBoard = BitBoard(0x00ff_ffff_ffff_ff00);

pub(super) fn after_random_plies(rng: &mut Rng) -> Position {
    let mut position = Position::start();
    for _ in 0..MAX_RANDOM_PLIES / 2 + rng.below(MAX_RANDOM_PLIES / 2 + 1) {
        let next = position.after(random_move(&position, rng));
        if next.outcome().is_none() {
            position = next;
        }
    }
    position
}

/// An ending in which `attacker` has far more. In whole games those
/// are too rare to learn from.
pub(super) fn lopsided_ending(attacker: Color, rng: &mut Rng) -> Position {
    loop {
        if let Some(position) = try_ending(rng) {
            return if attacker == Color::White { position } else { position.mirrored() };
        }
    }
}

fn try_ending(rng: &mut Rng) -> Option<Position> {
    let mut defenders = Army::default();
    for _ in 0..MORE_DEFENDERS[rng.index(MORE_DEFENDERS.len())] {
        let free = !defenders.men();
        put(&mut defenders, DEFENDERS[rng.index(DEFENDERS.len())], free, rng)?;
    }
    let huddles = rng.chance(HUDDLE_PROBABILITY);
    let places = if huddles { attacks::of_kings(defenders.men()) } else { BitBoard::FULL };
    let free = places - defenders.men();
    put(&mut defenders, Piece::King, free, rng)?;

    let mut men = vec![Piece::King, if rng.chance(0.6) { Piece::Rook } else { Piece::Queen }];
    for _ in 0..MORE_ATTACKERS[rng.index(MORE_ATTACKERS.len())] {
        men.push(ATTACKERS[rng.index(ATTACKERS.len())]);
    }
    let mut attackers = Army::default();
    for piece in men {
        let free = !(attackers.men() | defenders.men() | attacks::of_kings(defenders.men()));
        put(&mut attackers, piece, free, rng)?;
    }
    let mover = Color::ALL[rng.index(Color::NUM)];
    let position = Position::new([attackers, defenders], mover, None).ok()?;
    (position.outcome().is_none() && !position.is_in_check()).then_some(position)
}

fn put(army: &mut Army, piece: Piece, free: BitBoard, rng: &mut Rng) -> Option<()> {
    let allowed = if piece == Piece::Pawn { free & PAWN_SQUARES } else { free };
    let square = rng.square(allowed)?;
    army.put(piece, square);
    Some(())
}
