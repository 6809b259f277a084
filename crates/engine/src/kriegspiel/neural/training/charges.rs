//! What a move is charged in training beyond its value, for risks that an opponent can aim at.
//!
//! Such an opponent is rare in any league, so the results alone teach too slowly. The charges stand for
//! one that is always there.

use kriegbench_board::{Piece, Position, Rules};

use super::raid::{Aim, Raid};
use super::stand_in;
use crate::kriegspiel::neural::policy::Encoder;
use crate::kriegspiel::policy::simulation::Candidate;
use crate::kriegspiel::policy::state_features::material;
use crate::kriegspiel::{THEM, US};

/// For each unit that the rest of a raid would gain, if nothing more were done against it.
const RAID_GAIN: f32 = 0.15;
/// For leaving the queen attacked in a raid.
const ATTACKED_QUEEN: f32 = 0.7;
/// For leaving her where a prepared line expects her, and for opening a line to her there.
const QUEEN_AT_HOME: f32 = 0.035;
const OPEN_LINE_TO_QUEEN: f32 = 0.12;
/// For any chance of stalemate, from this far ahead, in units of three pawns.
const CHANCE_OF_STALEMATE: f32 = 0.12;
const WINNING_LEAD: f32 = 2.0;

/// `candidate` is legal in `truth`. `raid` is what a raider has yet to play.
pub(super) fn of(
    encoder: &Encoder<'_>,
    candidate: &Candidate,
    truth: &Position,
    raid: Option<&(Aim, Raid)>,
) -> f32 {
    let after = truth.after(candidate.mv);
    let attackers = |queen| after.army(THEM).attackers(THEM, queen, after.occupied());
    let is_attacked = || after.army(US).of(Piece::Queen).iter().any(|it| !attackers(it).is_empty());
    let exposure = encoder.queen_exposure(candidate);
    let is_winning = material(after.army(US)) - material(after.army(THEM)) >= WINNING_LEAD;
    let charges = [
        (ATTACKED_QUEEN, raid.is_some() && is_attacked()),
        (QUEEN_AT_HOME, exposure.is_home),
        (OPEN_LINE_TO_QUEEN, exposure.is_home && exposure.is_open()),
        (CHANCE_OF_STALEMATE, is_winning && encoder.may_stalemate(candidate)),
    ];
    let mut total = charges.iter().filter(|(_, applies)| *applies).map(|(charge, _)| charge).sum();
    if let Some((aim, raid)) = raid.filter(|(_, raid)| raid.strike().is_some()) {
        let game = stand_in::Game::resumed(after, *aim, truth.victim(candidate.mv));
        total += RAID_GAIN * game.value_of(raid);
    }
    total
}
