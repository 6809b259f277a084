//! Where the enemy's last men most likely are, and how our army stands to them.
//!
//! The prey is the likeliest square of a man that is not the king. Against a side that waits, an
//! ending is won by closing in on it with no man left loose.

use kriegbench_board::{Army, BitBoard, Piece, Square, attacks};

use crate::geometry::{distance, flood_fill};
use crate::kriegspiel::facts::Facts;
use crate::kriegspiel::particle::Control;
use crate::kriegspiel::policy::PIECE_VALUE;
use crate::kriegspiel::policy::simulation::{SquareCounts, squares_above};

/// Longer steps in file or in rank count as this long.
const MAX_OFFSET: i32 = 3;
const SPAN: i32 = 2 * MAX_OFFSET + 1;
/// The values of [`offset`].
pub(super) const OFFSETS: usize = (SPAN * SPAN) as usize;
pub(super) const FEATURES: usize = 11;

/// Where `to` lies from `from`, with left and right taken as towards the edge and away from it.
#[inline(always)]
pub(super) fn offset(from: Square, to: Square) -> usize {
    let step = |from: i32, to: i32| (to - from).clamp(-MAX_OFFSET, MAX_OFFSET);
    let inwards = if (from.file() as i32) < 4 { 1 } else { -1 };
    let across = inwards * step(from.file() as i32, to.file() as i32);
    let up = step(from.rank() as i32, to.rank() as i32);
    ((up + MAX_OFFSET) * SPAN + across + MAX_OFFSET) as usize
}

pub(super) struct LastMen {
    pub(super) prey: Square,
    /// The likeliest square of their king.
    pub(super) king: Square,
    /// The probabilities of those two.
    pub(super) certainty: [f32; 2],
    /// Where the particles have the king, and where it can be at all.
    sampled_kings: BitBoard,
    possible_kings: BitBoard,
    /// Where its pawns are not unlikely. One of them may take a flight from its king.
    sampled_pawns: BitBoard,
    stalemate_draws: bool,
}

impl LastMen {
    #[inline(always)]
    pub(super) fn new(facts: &Facts, counts: &SquareCounts) -> Self {
        let others = std::array::from_fn(|index| counts.men[index] - counts.king[index]);
        let likeliest = |counts: &[u32; Square::NUM]| {
            let index = (0..Square::NUM).max_by_key(|&index| counts[index]).unwrap_or(0);
            (Square::index(index), counts[index])
        };
        let (prey, prey_count) = likeliest(&others);
        let (king, king_count) = likeliest(&counts.king);
        Self {
            prey,
            king,
            certainty: [prey_count, king_count].map(|count| count as f32 / counts.particles as f32),
            sampled_kings: squares_above(&counts.king, 0),
            possible_kings: facts.king_squares,
            sampled_pawns: squares_above(&counts.pawns, counts.particles / 8),
            stalemate_draws: !facts.rules.stalemate_loses,
        }
    }

    /// Whether their king could be left with no move and no check.
    #[inline(always)]
    pub(super) fn may_stalemate(&self, control: Control) -> bool {
        let flights = !(control.once | self.sampled_pawns);
        let stuck = self.possible_kings - control.once - attacks::of_kings(flights);
        self.stalemate_draws && !stuck.is_empty()
    }

    #[inline(always)]
    pub(super) fn features(&self, own: &Army, control: Control) -> [f32; FEATURES] {
        let flag = |holds: bool| f32::from(u8::from(holds));
        let steps = |from: Square, to: Square| {
            let files = (from.file() as i32 - to.file() as i32).abs();
            let ranks = (from.rank() as i32 - to.rank() as i32).abs();
            (files + ranks + distance(from, to)) as f32 / 3.0
        };
        // The worth of our loose men that a king on one of `kings` could step onto.
        let at_risk = |kings: BitBoard| {
            let exposed = attacks::of_kings(kings) - control.once;
            let worth = |piece: Piece| {
                PIECE_VALUE[piece as usize].min(2.0) * (own.of(piece) & exposed).len() as f32
            };
            Piece::ALL.map(worth).iter().sum::<f32>()
        };
        let nearby_kings =
            (self.sampled_kings | attacks::of_kings(self.sampled_kings)) & self.possible_kings;
        let cornered = nearby_kings - control.once - attacks::of_kings(!control.once);
        let beside_our_king = attacks::king(own.king());
        [
            steps(own.king(), self.prey),
            steps(own.king(), self.king),
            flag(control.once.has(self.prey)),
            flag(control.twice.has(self.prey)),
            at_risk(self.sampled_kings),
            at_risk(nearby_kings),
            at_risk(self.possible_kings),
            flag(!beside_our_king.is_disjoint(own.orthogonal_sliders())),
            flood_fill(self.king.bitboard(), !control.once).len() as f32 / 16.0,
            flag(!cornered.is_empty()),
            flag(self.may_stalemate(control)),
        ]
    }
}
