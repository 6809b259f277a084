//! What a policy network is told: each move is simulated in every particle, and the outcomes
//! become features.

mod action_features;
pub(super) mod features;
mod history;
pub(super) mod planes;
pub(super) mod simulation;
pub(super) mod state_features;

use kriegbench_board::Piece;
use kriegbench_referee::View;

use self::action_features::FeatureExtractor;
pub(super) use self::action_features::{PIECE_VALUE, THEIR_HALF};
use self::features::ActionFeatures;
pub(super) use self::history::History;
use self::planes::Planes;
use self::simulation::{Candidate, SquareCounts};
use super::facts::Facts;
use super::particle::Particle;

/// With more enemy men than this, stalemate is too rare to consider promoting to a rook.
const MAX_MEN_FOR_UNDERPROMOTION: u32 = 4;
/// Room for this many moves is allocated at the start. Only an army of several queens has more.
pub(super) const USUAL_MAX_MOVES: usize = 128;

/// The moves that are worth attempting. Its space is used again for each attempt.
pub(super) struct MoveList {
    pub(super) candidates: Vec<Candidate>,
    /// Those of each candidate.
    pub(super) features: Vec<ActionFeatures>,
    planes: Box<Planes>,
}

impl Default for MoveList {
    fn default() -> Self {
        Self {
            candidates: Vec::with_capacity(USUAL_MAX_MOVES),
            features: Vec::with_capacity(USUAL_MAX_MOVES),
            planes: Box::default(),
        }
    }
}

impl MoveList {
    /// Lists the moves, and tells what the `particles` have on each square.
    #[inline(always)]
    pub(super) fn fill(
        &mut self,
        view: &View,
        facts: &Facts,
        history: &History,
        particles: &[Particle],
    ) -> SquareCounts {
        self.candidates.clear();
        for mv in view.moves().iter() {
            // The only use of promoting to a rook is to avoid stalemate. It is not tried after a
            // refusal, since it is illegal wherever the promotion to a queen is.
            let is_candidate = match mv.promotion {
                None | Some(Piece::Queen) => true,
                Some(piece) => {
                    piece == Piece::Rook
                        && facts.enemy_count <= MAX_MEN_FOR_UNDERPROMOTION
                        && facts.refused.is_empty()
                }
            };
            if is_candidate && let Some(piece) = facts.own.piece_on(mv.from) {
                self.candidates.push(Candidate::new(&facts.own, piece, mv));
            }
        }
        let square_counts =
            simulation::simulate(facts, particles, &mut self.planes, &mut self.candidates);
        if self.candidates.iter().any(|candidate| candidate.counts.legal > 0) {
            // A move that is legal in no particle is kept only if it goes to a square that is known
            // to hold an enemy man, or if we must find a pawn capture.
            self.candidates.retain(|candidate| {
                candidate.counts.legal > 0
                    || facts.enemy_occupied.has(candidate.mv.to)
                    || view.owes_pawn_capture()
            });
        }
        let extractor = FeatureExtractor::new(facts, history, &square_counts);
        self.features.clear();
        for candidate in &self.candidates {
            self.features.push(extractor.features(candidate));
        }
        square_counts
    }
}
