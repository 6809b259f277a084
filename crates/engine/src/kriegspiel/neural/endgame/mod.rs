//! Mating a bare king. The squares that it can be on are the whole belief, and a network that was
//! trained by value iteration tells how many moves such a set is from mate.

pub(super) mod answers;
pub(super) mod inputs;
pub(super) mod search;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use arrayvec::ArrayVec;
use kriegbench_board::{BitBoard, Move, Piece};

use self::answers::BeliefState;
use self::inputs::EndgameNet;
use self::search::{CAUTION, Search};
use crate::Rng;
use crate::kriegspiel::tracker::Tracker;
use crate::kriegspiel::weights_file::built_in;

/// All revisions share it. It is the largest network, and is read only once a king is bare.
pub(super) static ENDGAME_NET: LazyLock<EndgameNet> = LazyLock::new(|| {
    built_in("endgame network", EndgameNet::parse(inputs::LAYOUT, include_str!("weights.txt")))
});

/// The attempts that are remembered, to see a loop.
const MEMORY: usize = 64;
/// What an attempt costs more, in moves, for each time that it was made with our men as they are,
/// and again if the king's squares were the same too. So no loop lasts.
const REPETITION_COST: f32 = 0.7;
/// The most noise that is added to a cost, in moves. A defender cannot then count on a sequence.
const MAX_NOISE: f32 = 0.2;
const NOISE_STEPS: u32 = 256;
/// With fewer moves than this before a draw, only the mean of the answers counts, and a pawn move
/// earns the bonus for resetting the clock.
const FEW_MOVES_LEFT: u32 = 8;
const CLOCK_RESET_BONUS: f32 = 15.0;

struct PastAttempt {
    men: BitBoard,
    kings: BitBoard,
    mv: Move,
}

#[derive(Default)]
pub(super) struct Endgame {
    past_attempts: ArrayVec<PastAttempt, MEMORY>,
}

impl Endgame {
    /// The best attempt, searched the more deeply the more particles the engine has.
    pub(super) fn choose(&mut self, tracker: &mut Tracker, net: &EndgameNet) -> Option<Move> {
        let Tracker { settings, cpu, rng, view, facts, .. } = tracker;
        let state = BeliefState::new(facts.own, facts.king_squares);
        let is_short_of_moves = facts.plies_left() / 2 < FEW_MOVES_LEFT;
        let search = Search {
            cpu: *cpu,
            net,
            caution: if is_short_of_moves { 0.0 } else { CAUTION },
            stalemate_wins: facts.rules.stalemate_loses,
        };
        let depth = depth(settings.particles, &state);
        self.best_attempt(&search, &state, depth, view.moves().iter(), is_short_of_moves, rng)
    }

    fn best_attempt(
        &mut self,
        search: &Search<'_>,
        state: &BeliefState,
        depth: u32,
        moves: impl Iterator<Item = Move>,
        is_short_of_moves: bool,
        rng: &mut Rng,
    ) -> Option<Move> {
        let men = state.own.men();
        let mut bias = |mv: Move| {
            let mut bias = rng.below(NOISE_STEPS) as f32 * (MAX_NOISE / NOISE_STEPS as f32);
            for past in self.past_attempts.iter().filter(|past| past.mv == mv && past.men == men) {
                bias += REPETITION_COST * if past.kings == state.kings { 2.0 } else { 1.0 };
            }
            if is_short_of_moves && state.own.of(Piece::Pawn).has(mv.from) {
                bias -= CLOCK_RESET_BONUS;
            }
            bias
        };
        let moves = moves.filter(|mv| mv.promotion.is_none_or(|piece| piece >= Piece::Rook));
        let mv = search.best_move(state, depth, moves.map(|mv| (mv, bias(mv))))?.mv;
        if self.past_attempts.is_full() {
            self.past_attempts.remove(0);
        }
        self.past_attempts.push(PastAttempt { men, kings: state.kings, mv });
        Some(mv)
    }
}

fn depth(particles: u32, state: &BeliefState) -> u32 {
    let depth = match particles {
        0..128 => 1,
        128..1024 => 2,
        _ => 3,
    };
    // With two major pieces, the mate is near whatever is played.
    if state.own.orthogonal_sliders().len() > 1 { depth.min(2) } else { depth }
}
