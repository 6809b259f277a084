//! Whether the opponent plays on or waits. Each particle makes a guess of its own, and the answers
//! weigh those guesses as they do its army.

use kriegbench_board::{Army, BitBoard, Piece, attacks};

use crate::Rng;
use crate::kriegspiel::facts::Facts;
use crate::kriegspiel::particle::{Particle, Style};

/// A particle draws its style anew at one quiet move in this many, so that no guess is lost for good.
const MOVES_PER_DRAW: u32 = 16;
/// The chance that it then waits, in percent. A side that is down to a few men has more reason to.
const WAITING_PERCENT: u32 = 1;
const WAITING_PERCENT_WITH_FEW_MEN: u32 = 35;

/// Whether the opponent of `particle` spends its next quiet move on waiting.
#[inline(always)]
pub(super) fn waits(particle: &mut Particle, facts: &Facts, rng: &mut Rng) -> bool {
    if particle.style == Style::Unknown || rng.below(MOVES_PER_DRAW) == 0 {
        let percent =
            if facts.has_few_enemies() { WAITING_PERCENT_WITH_FEW_MEN } else { WAITING_PERCENT };
        particle.style = if rng.below(100) < percent { Style::Waiting } else { Style::Active };
    }
    particle.style == Style::Waiting
}

/// Those of its `steps` that a waiting king takes: the nearest to its men. A large army waits with
/// moves to and fro, which leave it as it is.
#[inline(always)]
pub(super) fn waiting_steps(army: &Army, facts: &Facts, steps: BitBoard) -> BitBoard {
    if !facts.has_few_enemies() {
        return BitBoard::EMPTY;
    }
    let beside = attacks::of_kings(army.men() - army.of(Piece::King));
    let nearest = [steps & beside, steps & attacks::of_kings(beside)];
    nearest.into_iter().find(|squares| !squares.is_empty()).unwrap_or(steps)
}
