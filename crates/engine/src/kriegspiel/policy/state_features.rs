//! The features that need no simulation: those of the state, and of asking `any`.

use kriegbench_board::{Army, BitBoard, Piece, attacks};
use kriegbench_referee::{PawnCaptures, View};

use super::action_features::{PIECE_VALUE, flag};
use super::features::{ActionFeature, ActionFeatures, StateFeature as Feature, StateFeatures};
use super::history::History;
use crate::kriegspiel::US;
use crate::kriegspiel::facts::Facts;
use crate::kriegspiel::particle::Particle;

/// This many particles are enough for a guess at the enemy's material.
const MATERIAL_SAMPLE_SIZE: usize = 8;

/// The priors of the opponent's rates, and the number of trials that each counts as.
const RECAPTURE_PRIOR: f32 = 0.35;
const RECAPTURE_PRIOR_WEIGHT: f32 = 3.0;
const CAPTURE_PRIOR: f32 = 0.07;
const CAPTURE_PRIOR_WEIGHT: f32 = 30.0;
const ASK_PRIOR: f32 = 0.5;
const ASK_PRIOR_WEIGHT: f32 = 4.0;

/// Where two features start to differ from 0.
const FEW_ENEMY_MEN: u32 = 6;
const EARLY_GAME_PLIES: u32 = 40;

#[inline(always)]
pub(crate) fn of_state(
    history: &History,
    view: &View,
    facts: &Facts,
    particles: &[Particle],
) -> StateFeatures {
    let own = &facts.own;
    let sample = &particles[..particles.len().min(MATERIAL_SAMPLE_SIZE)];
    let mean = |of: fn(&Army) -> f32| {
        sample.iter().map(|particle| of(&particle.army)).sum::<f32>() / sample.len() as f32
    };
    let their_material = mean(material);
    let their_pawns = mean(|army| army.of(Piece::Pawn).len() as f32);
    let recapture_rate = history.their_recapture_rate.mean(RECAPTURE_PRIOR, RECAPTURE_PRIOR_WEIGHT);
    let capture_rate = history.their_capture_rate.mean(CAPTURE_PRIOR, CAPTURE_PRIOR_WEIGHT);
    let own_pawns = own.of(Piece::Pawn).len() as f32;
    let mut features = StateFeatures::default();
    features[Feature::Bias] = 1.0;
    features[Feature::OwnPawns] = own_pawns / 4.0 - 1.0;
    features[Feature::OwnPieces] = (own.men().len() as f32 - own_pawns) / 4.0 - 1.0;
    features[Feature::OwnMajorPieces] = own.orthogonal_sliders().len().min(4) as f32 / 2.0 - 1.0;
    features[Feature::TheirPawns] = their_pawns / 4.0 - 1.0;
    features[Feature::TheirPieces] = (facts.enemy_count as f32 - their_pawns) / 4.0 - 1.0;
    features[Feature::FewEnemyMen] = FEW_ENEMY_MEN.saturating_sub(facts.enemy_count) as f32 / 3.0;
    features[Feature::MaterialLead] = ((material(own) - their_material) / 4.0).clamp(-2.0, 2.0);
    features[Feature::EarlyGame] =
        EARLY_GAME_PLIES.saturating_sub(facts.plies) as f32 / EARLY_GAME_PLIES as f32;
    features[Feature::InCheck] = flag(!facts.turn.checks.is_empty());
    features[Feature::CanRecapture] =
        flag(facts.turn.recapture_square.is_some_and(|square| facts.control.has(square)));
    features[Feature::OwesPawnCapture] = flag(view.owes_pawn_capture());
    features[Feature::Refusals] = facts.turn.refusals.min(4) as f32 / 2.0;
    features[Feature::DrawNearness] = facts.draw_nearness();
    features[Feature::KingSquares] = facts.king_squares.len() as f32 / 20.0 - 1.0;
    features[Feature::TheirRecaptureRate] = 4.0 * (recapture_rate - RECAPTURE_PRIOR);
    features[Feature::TheirCaptureRate] = 15.0 * (capture_rate - CAPTURE_PRIOR);
    features[Feature::PawnTriesAnnounced] =
        flag(facts.rules.pawn_captures != PawnCaptures::Unannounced) - 1.0;
    features[Feature::SamplingNoise] = 4.0 / (particles.len() as f32 + 3.0);
    features[Feature::TheirAskRate] =
        2.0 * history.their_ask_rate.mean(ASK_PRIOR, ASK_PRIOR_WEIGHT) - 1.0;
    features[Feature::TheirRefusals] = history.their_refusals.min(4) as f32 / 2.0;
    features[Feature::OwnPawnAdvance] = pawn_advance(own.of(Piece::Pawn).flip_ranks());
    features[Feature::TheirPawnAdvance] = mean(|army| pawn_advance(army.of(Piece::Pawn)));
    features
}

/// From 0 to 2, as the foremost of Black's `pawns` comes from the fifth rank to the second.
#[inline(always)]
fn pawn_advance(pawns: BitBoard) -> f32 {
    pawns
        .next_square()
        .map_or(0.0, |square| f32::from(4u8.saturating_sub(square.rank() as u8)) / 1.5)
}

#[inline(always)]
pub(crate) fn material(army: &Army) -> f32 {
    Piece::ALL.iter().map(|&piece| PIECE_VALUE[piece as usize] * army.of(piece).len() as f32).sum()
}

/// The action of asking `any`, or `None` if that is not worth considering.
#[inline(always)]
pub(crate) fn of_asking(
    view: &View,
    facts: &Facts,
    particles: &[Particle],
) -> Option<ActionFeatures> {
    let targets = attacks::of_pawns(facts.own.of(Piece::Pawn), US) - facts.own.men();
    if !view.may_ask() || facts.turn.refusals > 0 || targets.is_empty() {
        return None;
    }
    let mut attacks_man = 0u32;
    let mut attacks_piece = 0u32;
    for Particle { army, .. } in particles {
        attacks_man += u32::from(!army.men().is_disjoint(targets));
        attacks_piece += u32::from(!(army.men() & targets).is_subset(army.of(Piece::Pawn)));
    }
    let mut features = ActionFeatures::default();
    features[ActionFeature::Asks] = 1.0;
    features[ActionFeature::AskYes] = 2.0 * attacks_man as f32 / particles.len() as f32;
    features[ActionFeature::AskAttacksPiece] = 3.0 * attacks_piece as f32 / particles.len() as f32;
    Some(features)
}
