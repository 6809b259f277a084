//! The features that need no survey: those of the situation, and of asking `any`.

use kriegbench_board::{Army, BitBoard, Piece};
use kriegbench_referee::{PawnCaptures, View};

use super::appraisal::{WORTH, flag};
use super::features::{OfOption, OfSituation as Is, Prospect, Situation};
use super::memory::Memory;
use crate::kriegspiel::facts::Facts;
use crate::kriegspiel::particle::Particle;

/// The particles that are enough for a guess at the enemy's material.
const SAMPLE: usize = 8;

#[inline(always)]
pub(super) fn situation(
    memory: &Memory,
    view: &View,
    facts: &Facts,
    particles: &[Particle],
) -> Situation {
    let own = &facts.own;
    let sample = &particles[..particles.len().min(SAMPLE)];
    let mean = |of: fn(&Army) -> f32| {
        sample.iter().map(|particle| of(&particle.army)).sum::<f32>() / sample.len() as f32
    };
    let (their_worth, their_pawns) = (mean(worth), mean(|army| army.of(Piece::Pawn).len() as f32));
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
    is[Is::CanTakeBack] = flag(facts.turn.capturer.is_some_and(|square| facts.control.has(square)));
    is[Is::OwesPawnCapture] = flag(view.owes_pawn_capture());
    is[Is::Refusals] = facts.turn.refusals.min(4) as f32 / 2.0;
    is[Is::Clock] = clock(facts);
    is[Is::KingSquares] = facts.king.len() as f32 / 20.0 - 1.0;
    is[Is::TheyTakeBack] = 4.0 * (memory.they_take_back.share(0.35, 3.0) - 0.35);
    is[Is::TheyAttack] = 15.0 * (memory.they_attack.share(0.07, 30.0) - 0.07);
    is[Is::PawnCapturesShow] = flag(facts.rules.pawn_captures != PawnCaptures::Unannounced) - 1.0;
    is[Is::Noise] = 4.0 / (particles.len() as f32 + 3.0);
    is[Is::TheyAsk] = 2.0 * memory.they_ask.share(0.5, 4.0) - 1.0;
    is[Is::TheirRefusals] = memory.their_refusals.min(4) as f32 / 2.0;
    is[Is::OwnRunner] = runner(own.of(Piece::Pawn).flip_ranks());
    is[Is::TheirRunner] = mean(|army| runner(army.of(Piece::Pawn)));
    is
}

/// From 0 to 2, as the lowest of `pawns` comes down from the fifth rank to the second.
#[inline(always)]
fn runner(pawns: BitBoard) -> f32 {
    pawns
        .next_square()
        .map_or(0.0, |square| f32::from(4u8.saturating_sub(square.rank() as u8)) / 1.5)
}

#[inline(always)]
fn worth(army: &Army) -> f32 {
    Piece::ALL.iter().map(|&piece| WORTH[piece as usize] * army.of(piece).len() as f32).sum()
}

/// The option of asking `any`, when our pawns attack `targets`.
#[inline(always)]
pub(super) fn asking(particles: &[Particle], targets: BitBoard) -> Prospect {
    let (mut yes, mut prey) = (0u32, 0u32);
    for Particle { army, .. } in particles {
        yes += u32::from(!army.men().is_disjoint(targets));
        prey += u32::from(!(army.men() & targets).is_subset(army.of(Piece::Pawn)));
    }
    let mut is = Prospect::default();
    is[OfOption::Asks] = 1.0;
    is[OfOption::AskYes] = 2.0 * yes as f32 / particles.len() as f32;
    is[OfOption::AskPrey] = 3.0 * prey as f32 / particles.len() as f32;
    is
}

/// From 0, while a draw by the fifty-move rule or the limit on plies is far off, to 1 when it is due.
#[inline(always)]
pub(super) fn clock(facts: &Facts) -> f32 {
    80u32.saturating_sub(facts.plies_left()) as f32 / 80.0
}
