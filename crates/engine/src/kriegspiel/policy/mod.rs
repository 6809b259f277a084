//! The policy: simulate each move in every particle, turn the outcomes into features, and pick an
//! action by the scores of a network.

mod action_features;
pub(crate) mod features;
mod history;
pub(crate) mod network;
pub(super) mod planes;
mod policy_net;
pub(super) mod simulation;
mod state_features;

use kriegbench_board::{Piece, attacks};
use kriegbench_referee::{Attempt, View};

use self::action_features::FeatureExtractor;
use self::features::{ActionFeatures, StateFeatures};
use self::history::History;
use self::planes::Planes;
pub(crate) use self::policy_net::{GreedySelector, PolicyNet};
use self::simulation::Candidate;
use super::US;
use super::belief::COMPETENT_RECAPTURE_RATE;
use super::facts::{Facts, Observation};
use super::particle::Particle;
use crate::Rng;

/// For the particle filter, the prior of the opponent's recapture rate counts as this many chances
/// to recapture. The network's input has a prior of its own, which it was trained on.
const RECAPTURE_PRIOR_WEIGHT: f32 = 2.0;
/// With more enemy men than this, stalemate is too rare to consider promoting to a rook.
const MAX_MEN_FOR_UNDERPROMOTION: u32 = 4;

/// Picks the index of one of several actions. Play takes the best, and training explores.
pub(crate) trait Selector {
    fn pick(&mut self, state: &StateFeatures, actions: &[ActionFeatures], rng: &mut Rng) -> usize;
}

#[derive(Default)]
pub(super) struct Policy {
    history: History,
    /// The rest is working space, kept to be used again.
    planes: Box<Planes>,
    candidates: Vec<Candidate>,
    actions: Vec<ActionFeatures>,
}

impl Policy {
    pub(super) fn observe(&mut self, observation: &Observation) {
        self.history.observe(observation);
    }

    /// The share of our captures that the opponent recaptures. The prior is a competent player's.
    pub(super) fn their_recapture_rate(&self) -> f32 {
        self.history.their_recapture_rate.mean(COMPETENT_RECAPTURE_RATE, RECAPTURE_PRIOR_WEIGHT)
    }

    /// `None` if there is no particle, or no candidate move.
    #[inline(always)]
    pub(super) fn choose(
        &mut self,
        view: &View,
        facts: &Facts,
        particles: &[Particle],
        selector: &mut impl Selector,
        rng: &mut Rng,
    ) -> Option<Attempt> {
        if particles.is_empty() {
            return None;
        }
        let state = state_features::of_state(&self.history, view, facts, particles);
        let pawn_targets = attacks::of_pawns(facts.own.of(Piece::Pawn), US) - facts.own.men();
        if view.may_ask() && facts.turn.refusals == 0 && !pawn_targets.is_empty() {
            let ask = state_features::of_asking(particles, pawn_targets);
            let do_not_ask = ActionFeatures::default();
            let picks_asking = selector.pick(&state, &[do_not_ask, ask], rng) == 1;
            if picks_asking {
                return Some(Attempt::Any);
            }
        }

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
        let extractor = FeatureExtractor::new(facts, &self.history, &square_counts);
        self.actions.clear();
        for candidate in &self.candidates {
            self.actions.push(extractor.features(candidate));
        }
        if self.actions.is_empty() {
            return None;
        }
        let picked = selector.pick(&state, &self.actions, rng);
        Some(Attempt::Move(self.candidates[picked].mv))
    }
}
