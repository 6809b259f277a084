//! Choosing an attempt: survey the particles, describe each option, and take the best.

mod appraisal;
pub(crate) mod features;
mod gain;
mod memory;
pub(crate) mod network;
pub(super) mod planes;
mod situation;
pub(super) mod survey;

use kriegbench_board::{Piece, attacks};
use kriegbench_referee::{Attempt, View};

use self::appraisal::Appraiser;
use self::features::{Prospect, Situation};
pub(crate) use self::gain::Gain;
use self::memory::Memory;
use self::planes::Planes;
use self::survey::Candidate;
use super::US;
use super::belief::PURPOSEFUL_TAKE_BACKS;
use super::facts::{Event, Facts};
use super::particle::Particle;
use crate::Rng;

/// Picks one of several options. Play takes the best, and training explores.
pub(crate) trait Judge {
    fn pick(&mut self, situation: &Situation, options: &[Prospect], rng: &mut Rng) -> usize;
}

#[derive(Default)]
pub(super) struct Chooser {
    memory: Memory,
    /// The rest is working space, kept so that no move allocates.
    planes: Box<Planes>,
    candidates: Vec<Candidate>,
    prospects: Vec<Prospect>,
}

impl Chooser {
    pub(super) fn remember(&mut self, event: &Event) {
        self.memory.note(event);
    }

    /// The share of our capturers that the opponent takes back. It gets the benefit of the doubt.
    pub(super) fn they_take_back(&self) -> f32 {
        self.memory.they_take_back.share(PURPOSEFUL_TAKE_BACKS, 2.0)
    }

    /// `None` if there is no particle to go by, or no move worth a thought.
    #[inline(always)]
    pub(super) fn choose(
        &mut self,
        view: &View,
        facts: &Facts,
        particles: &[Particle],
        judge: &mut impl Judge,
        rng: &mut Rng,
    ) -> Option<Attempt> {
        particles.first()?;
        let situation = situation::situation(&self.memory, view, facts, particles);
        let pawn_targets = attacks::of_pawns(facts.own.of(Piece::Pawn), US) - facts.own.men();
        if view.may_ask() && facts.turn.refusals == 0 && !pawn_targets.is_empty() {
            let asking = situation::asking(particles, pawn_targets);
            if judge.pick(&situation, &[Prospect::default(), asking], rng) == 1 {
                return Some(Attempt::Any);
            }
        }

        self.candidates.clear();
        for mv in view.moves().iter() {
            // A rook is worth a thought only to avoid stalemate, and a refused queen settles it.
            let is_worthy = match mv.promotion {
                None | Some(Piece::Queen) => true,
                Some(piece) => piece == Piece::Rook && facts.men <= 4 && facts.refused.is_empty(),
            };
            if let Some(piece) = facts.own.piece_on(mv.from).filter(|_| is_worthy) {
                self.candidates.push(Candidate::new(&facts.own, piece, mv));
            }
        }
        let census = survey::survey(facts, particles, &mut self.planes, &mut self.candidates);
        if self.candidates.iter().any(|candidate| candidate.counts.legal > 0) {
            // A move that is legal in no particle is worth trying only if it would take back.
            self.candidates.retain(|candidate| {
                candidate.counts.legal > 0
                    || facts.held.has(candidate.mv.to)
                    || view.owes_pawn_capture()
            });
        }
        let appraiser = Appraiser::new(facts, &self.memory, &census);
        self.prospects.clear();
        for candidate in &self.candidates {
            self.prospects.push(appraiser.prospect(candidate));
        }
        self.prospects.first()?;
        Some(Attempt::Move(self.candidates[judge.pick(&situation, &self.prospects, rng)].mv))
    }
}
