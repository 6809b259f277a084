//! The critic: the result that a side can expect from a true position, from −1 to 1.

use kriegbench_board::{Army, BitBoard, Piece, Position, Rules, Square, attacks};

use super::self_play::Opponent;
use crate::kriegspiel::facts::Facts;
use crate::kriegspiel::particle::Control;
use crate::kriegspiel::policy::network::Network;
use crate::kriegspiel::{THEM, US};

/// The numbers of inputs: for each army, and for the game as a whole.
const PER_ARMY: usize = 22;
const COMMON: usize = 12;
const INPUTS: usize = COMMON + 2 * PER_ARMY;

/// In rooks.
const PIECE_VALUE: [f32; Piece::NUM] = [0.2, 0.6, 0.6, 1.0, 1.8, 0.0];

pub(super) type Critic = Network<{ INPUTS + 1 }>;
pub(super) type Inputs = [f32; INPUTS];

/// What the critic is told of the match.
#[derive(Clone, Copy)]
pub(super) struct Matchup {
    pub(super) opponent: Opponent,
    pub(super) own_log2_particles: u32,
    pub(super) their_log2_particles: u32,
}

/// `truth` is as the side to move would see it as White, and `facts` are that side's. The
/// bare numbers only scale each input to the order of 1.
pub(super) fn inputs(truth: &Position, facts: &Facts, matchup: Matchup) -> Inputs {
    let ours = truth.army(US);
    let theirs = truth.army(THEM);
    let flag = |holds: bool| f32::from(u8::from(holds));
    let recapture_square = facts
        .turn
        .recapture_square
        .filter(|&square| !ours.attackers(US, square, truth.occupied()).is_empty());
    let clock = truth.reversible_plies() as f32 / 100.0;
    let common: [f32; COMMON] = [
        1.0,
        flag(matchup.opponent == Opponent::PastWeights),
        flag(matchup.opponent == Opponent::Recapture),
        flag(matchup.opponent == Opponent::Random),
        (matchup.own_log2_particles as f32 - 5.0) / 2.0,
        (matchup.their_log2_particles as f32 - 5.0) / 2.0,
        clock * clock * 2.0,
        flag(!truth.checkers().is_empty()),
        recapture_square.map_or(0.0, |square| material(theirs, square.bitboard())),
        flag(
            recapture_square
                .is_some_and(|square| theirs.attackers(THEM, square, truth.occupied()).is_empty()),
        ),
        facts.king_squares.len() as f32 / 30.0,
        (material(ours, BitBoard::FULL) - material(theirs, BitBoard::FULL))
            / (material(ours, BitBoard::FULL) + material(theirs, BitBoard::FULL) + 2.0)
            * 3.0,
    ];
    let mut all = common
        .into_iter()
        .chain(of_army(ours, theirs))
        .chain(of_army(&theirs.mirrored(), &ours.mirrored()));
    std::array::from_fn(|_| all.next().unwrap_or(0.0))
}

fn material(army: &Army, squares: BitBoard) -> f32 {
    Piece::ALL
        .iter()
        .zip(PIECE_VALUE)
        .map(|(&piece, value)| value * (army.of(piece) & squares).len() as f32)
        .sum()
}

fn of_army(ours: &Army, theirs: &Army) -> [f32; PER_ARMY] {
    let count = |squares: BitBoard| squares.len() as f32;
    let pawns = ours.of(Piece::Pawn);
    let king = ours.king();
    let control = Control::of(ours);
    let blockers = ours.men() | theirs.men();
    let is_attacked = |square: &_| !theirs.attackers(THEM, *square, blockers).is_empty();
    let attacked: BitBoard =
        (ours.men() | attacks::king(king)).iter().filter(is_attacked).collect();
    let ahead = |square: Square| square.file().bitboard() & BitBoard(u64::MAX << square as u8);
    let unopposed_pawns: BitBoard =
        pawns.iter().filter(|&square| ahead(square).is_disjoint(theirs.of(Piece::Pawn))).collect();
    let advance = |squares: BitBoard| {
        squares.iter().map(|square| f32::from(square.rank() as u8).powi(2) / 40.0).sum()
    };
    let pieces = ours.men() - pawns - king.bitboard();
    [
        count(pawns) / 4.0,
        count(ours.of(Piece::Knight)) / 2.0,
        count(ours.of(Piece::Bishop)) / 2.0,
        count(ours.of(Piece::Rook)) / 2.0,
        count(ours.of(Piece::Queen)).min(3.0),
        count(pawns).min(1.0),
        count(ours.orthogonal_sliders()).min(1.0),
        count(pawns | pieces).min(1.0),
        advance(pawns),
        advance(unopposed_pawns),
        count(unopposed_pawns) / 2.0,
        count(ours.men() - control.once - king.bitboard()) / 3.0,
        count(ours.men() & control.twice) / 6.0,
        material(ours, attacked - control.once),
        material(ours, attacked & control.once),
        material(ours, attacks::of_pawns(theirs.of(Piece::Pawn), THEM)),
        count(control.once & BitBoard(0xffff_ffff_0000_0000)) / 16.0,
        advance(pieces),
        f32::from(king.rank() as u8) / 4.0,
        count(king.bitboard() & BitBoard::EDGES),
        count(attacks::king(king) & attacked) / 3.0,
        count(attacks::king(king) & ours.men()) / 3.0,
    ]
}
