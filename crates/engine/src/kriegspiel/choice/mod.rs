//! Choosing an attempt: survey the particles, describe each option, and take the best.

mod appraisal;
pub(crate) mod features;
mod memory;
pub(crate) mod network;
pub(super) mod planes;
pub(super) mod survey;

use kriegbench_board::{Piece, attacks};
use kriegbench_referee::{Attempt, PawnCaptures, View};

use self::appraisal::{Appraiser, WORTH, flag};
use self::features::{OfOption, OfSituation as Is, Prospect, Situation};
use self::memory::Memory;
pub(crate) use self::network::Network;
use self::planes::Planes;
use self::survey::Candidate;
use super::US;
use super::facts::{Event, Facts};
use super::particle::Particle;
use crate::Dice;

/// Picks one of several options. Play takes the best, and training explores.
pub(crate) trait Judge {
    fn pick(&mut self, situation: &Situation, options: &[Prospect], dice: &mut Dice) -> usize;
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

    /// `None` if there is no particle to go by, or no move worth a thought.
    #[inline(always)]
    pub(super) fn choose(
        &mut self,
        view: &View,
        facts: &Facts,
        particles: &[Particle],
        judge: &mut impl Judge,
        dice: &mut Dice,
    ) -> Option<Attempt> {
        let situation = self.situation(view, facts, particles.first().map(|_| particles)?);
        let pawn_targets = attacks::of_pawns(facts.own.of(Piece::Pawn), US) - facts.own.men();
        if view.may_ask() && facts.turn.refusals == 0 && !pawn_targets.is_empty() {
            let yes = particles
                .iter()
                .filter(|particle| !particle.army.men().is_disjoint(pawn_targets))
                .count();
            let mut asking = Prospect::default();
            asking[OfOption::Asks] = 1.0;
            asking[OfOption::AskYes] = yes as f32 / particles.len() as f32;
            if judge.pick(&situation, &[Prospect::default(), asking], dice) == 1 {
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
        Some(Attempt::Move(self.candidates[judge.pick(&situation, &self.prospects, dice)].mv))
    }

    #[inline(always)]
    fn situation(&self, view: &View, facts: &Facts, particles: &[Particle]) -> Situation {
        let own = &facts.own;
        let worth = |army: &kriegbench_board::Army| {
            Piece::ALL
                .iter()
                .map(|&piece| WORTH[piece as usize] * army.of(piece).len() as f32)
                .sum::<f32>()
        };
        let sample = &particles[..particles.len().min(4)];
        let their_worth =
            sample.iter().map(|particle| worth(&particle.army)).sum::<f32>() / sample.len() as f32;
        let their_pawns =
            sample.iter().map(|particle| particle.army.of(Piece::Pawn).len()).sum::<u32>() as f32
                / sample.len() as f32;
        let own_pawns = own.of(Piece::Pawn).len() as f32;
        let mut is = Situation::default();
        is[Is::Always] = 1.0;
        is[Is::OwnPawns] = own_pawns / 4.0 - 1.0;
        is[Is::OwnPieces] = (own.men().len() as f32 - own_pawns) / 4.0 - 1.0;
        is[Is::OwnHeavyPieces] = own.orthogonal_sliders().len().min(4) as f32 / 2.0 - 1.0;
        is[Is::TheirPawns] = their_pawns / 4.0 - 1.0;
        is[Is::TheirPieces] = (facts.men as f32 - their_pawns) / 4.0 - 1.0;
        is[Is::Hunting] = 6u32.saturating_sub(facts.men) as f32 / 3.0;
        is[Is::Lead] = ((worth(own) - their_worth) / 4.0).clamp(-2.0, 2.0);
        is[Is::EarlyGame] = 40u32.saturating_sub(facts.plies) as f32 / 40.0;
        is[Is::InCheck] = flag(!facts.turn.checks.is_empty());
        is[Is::CanTakeBack] =
            flag(facts.turn.capturer.is_some_and(|square| facts.control.has(square)));
        is[Is::OwesPawnCapture] = flag(view.owes_pawn_capture());
        is[Is::Refusals] = facts.turn.refusals.min(4) as f32 / 2.0;
        is[Is::Clock] = clock(facts);
        is[Is::KingSquares] = facts.king.len() as f32 / 20.0 - 1.0;
        is[Is::TheyTakeBack] = 4.0 * (self.memory.they_take_back.share(0.35, 3.0) - 0.35);
        is[Is::TheyAttack] = 15.0 * (self.memory.they_attack.share(0.07, 30.0) - 0.07);
        is[Is::PawnCapturesShow] =
            flag(facts.rules.pawn_captures != PawnCaptures::Unannounced) - 1.0;
        is[Is::Noise] = 4.0 / (particles.len() as f32 + 3.0);
        is
    }
}

/// From 0, while a draw by the fifty-move rule or the limit on plies is far off, to 1 when it is due.
#[inline(always)]
fn clock(facts: &Facts) -> f32 {
    80u32.saturating_sub(facts.plies_left()) as f32 / 80.0
}
