//! The play of our own bare king: it looks for a man to take, and otherwise keeps to the centre,
//! where it cannot be mated.

use kriegbench_board::{Move, Piece, attacks};

use super::math::gumbel;
use crate::geometry::distance_from_centre;
use crate::kriegspiel::THEM;
use crate::kriegspiel::tracker::Tracker;

/// What a sure capture is worth, and a sure enemy pawn beside the square, in steps to the centre.
const CAPTURE_BONUS: f32 = 12.0;
const PAWN_NEARBY_BONUS: f32 = 1.0;
/// The scale of the noise, in the same steps. It keeps the king from being predicted.
const NOISE: f32 = 0.4;

/// The best step. It takes no account of refusals: each is only a step that was never open.
pub(super) fn choose(tracker: &mut Tracker) -> Option<Move> {
    let Tracker { rng, view, facts, filter, .. } = tracker;
    let particles = filter.particles();
    let mut best = None;
    let mut best_score = f32::MIN;
    for mv in view.moves().iter() {
        let mut bonus = 0.0;
        for particle in particles {
            let army = &particle.army;
            let is_loose = || army.attackers(THEM, mv.to, army.men()).is_empty();
            if army.men().has(mv.to) && (facts.enemy_occupied.has(mv.to) || is_loose()) {
                bonus += CAPTURE_BONUS;
            } else if !attacks::king(mv.to).is_disjoint(army.of(Piece::Pawn)) {
                bonus += PAWN_NEARBY_BONUS;
            }
        }
        let score = bonus / particles.len().max(1) as f32 - f32::from(distance_from_centre(mv.to))
            + NOISE * gumbel(rng);
        if score > best_score {
            best_score = score;
            best = Some(mv);
        }
    }
    best
}
