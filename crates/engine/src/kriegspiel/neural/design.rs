//! What sets one revision of this engine apart from another, besides its weights.

use super::network::InputSet;
use crate::kriegspiel::belief::Inference;
use crate::kriegspiel::facts::Facts;

/// In pawns: in the opening, an action that is this much better is played e times as often.
pub(super) const OPENING_TEMPERATURE: f32 = 0.1;

#[derive(Clone, Copy)]
pub(crate) struct Design {
    pub(crate) inputs: InputSet,
    pub(crate) inference: Inference,
    /// Whether a game has an opening, in which the play is mixed and the search is held back.
    pub(crate) has_opening: fn(&Facts) -> bool,
    pub(crate) cooling: Cooling,
    /// What it does with a given number of particles.
    pub(crate) correction: fn(usize) -> Option<CorrectionEffort>,
    pub(crate) search: fn(usize, Phase) -> Option<SearchEffort>,
}

impl Design {
    /// How far the opening has come.
    #[inline(always)]
    pub(super) fn opening_plies(&self, facts: &Facts) -> u32 {
        if (self.has_opening)(facts) { facts.game_plies() } else { u32::MAX }
    }
}

/// Each has a policy network and a value network of its own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Phase {
    Main,
    /// The enemy is down to a few men.
    Ending,
}

/// The temperature falls from that of the opening to `temperature` between two numbers of plies.
#[derive(Clone, Copy)]
pub(crate) struct Cooling {
    pub(crate) first_ply: u32,
    pub(crate) last_ply: u32,
    pub(crate) temperature: f32,
}

impl Cooling {
    #[inline(always)]
    pub(super) fn temperature_at(self, plies: u32) -> f32 {
        let cooled = plies.clamp(self.first_ply, self.last_ply) - self.first_ply;
        let share = cooled as f32 / (self.last_ply - self.first_ply) as f32;
        OPENING_TEMPERATURE + share * (self.temperature - OPENING_TEMPERATURE)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct CorrectionEffort {
    /// The weight of the belief network's output.
    pub(crate) strength: f32,
    /// The mean number of further proposals for each random change to a particle.
    pub(crate) rivals: f32,
    /// For a choice, at most `sample` particles are drawn, by this power of the network's ratio. It
    /// is below 1, since the choice among proposals has done part of the work.
    pub(crate) resampling: f32,
    pub(crate) sample: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct SearchEffort {
    /// The weight of the value network beside the policy, once the opening is over.
    pub(crate) weight: f32,
    /// The policy's best so many moves race, if they are within `margin` pawns of its best for each
    /// unit of weight.
    pub(crate) contenders: usize,
    pub(crate) margin: f32,
    /// The most worlds that they are played in.
    pub(crate) worlds: usize,
}
