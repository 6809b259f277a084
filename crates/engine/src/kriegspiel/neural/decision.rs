//! One choice among actions, and the policy's scores of them.

use super::math::gumbel;
use super::network::Sums;
use super::policy::Encoder;
use super::weights::Networks;
use crate::Rng;
use crate::cpu::Cpu;
use crate::kriegspiel::policy::USUAL_MAX_MOVES;
use crate::kriegspiel::policy::features::{
    ActionFeature, ActionFeatures, StateFeature, StateFeatures,
};
use crate::kriegspiel::policy::simulation::{Candidate, SquareCounts};

const CENTIPAWNS_PER_PAWN: f32 = 100.0;
/// From this nearness of a draw on, a capture is worth ever more, up to so many pawns.
const URGENT_NEARNESS: f32 = 0.4;
const MAX_URGENCY: f32 = 2.0;

/// The moves, or whether to ask `any`.
pub(super) struct Decision<'a> {
    pub(super) cpu: Cpu,
    pub(super) encoder: &'a Encoder<'a>,
    pub(super) features: &'a [ActionFeatures],
    /// These two are empty in the decision on `any`.
    pub(super) candidates: &'a [Candidate],
    pub(super) counts: Option<&'a SquareCounts>,
}

/// Training takes note of each decision.
pub(super) trait Observer {
    /// `scores` are without noise.
    fn decided(&mut self, _decision: &Decision<'_>, _scores: &[f32], _picked: usize) {}
}

pub(super) struct Unobserved;

impl Observer for Unobserved {}

pub(super) struct Scores {
    pub(super) plain: Vec<f32>,
    pub(super) noisy: Vec<f32>,
}

impl Default for Scores {
    fn default() -> Self {
        Self {
            plain: Vec::with_capacity(USUAL_MAX_MOVES),
            noisy: Vec::with_capacity(USUAL_MAX_MOVES),
        }
    }
}

impl Scores {
    /// The network's output, less the probe fee times the probability of a refusal. Returns the
    /// index of the best action after noise.
    #[inline(always)]
    pub(super) fn fill(
        &mut self,
        decision: &Decision<'_>,
        networks: &Networks,
        probe_fee: u32,
        temperature: f32,
        rng: &mut Rng,
    ) -> usize {
        let probe_fee = probe_fee as f32 / CENTIPAWNS_PER_PAWN;
        match &networks.integers {
            Some(rows) => {
                let net = rows.policy.accumulator(&networks.policy, decision.cpu);
                self.fill_by(net, decision, probe_fee, temperature, rng)
            }
            None => {
                self.fill_by(networks.policy.accumulator(), decision, probe_fee, temperature, rng)
            }
        }
    }

    /// For a side that is ahead while the clock runs down. The policy shuns a capture that could
    /// stalemate, which is right only while there is time to find a safer one.
    #[inline(always)]
    pub(super) fn urge_captures(&mut self, features: &[ActionFeatures], state: &StateFeatures) {
        let urgency =
            (state[StateFeature::DrawNearness] - URGENT_NEARNESS) / (1.0 - URGENT_NEARNESS);
        if urgency > 0.0 && state[StateFeature::MaterialLead] > 0.0 {
            for (score, features) in self.noisy.iter_mut().zip(features) {
                *score += MAX_URGENCY * urgency * features[ActionFeature::Captures];
            }
        }
    }

    #[inline(always)]
    fn fill_by(
        &mut self,
        mut shared: impl Sums,
        decision: &Decision<'_>,
        probe_fee: f32,
        temperature: f32,
        rng: &mut Rng,
    ) -> usize {
        decision.encoder.state(decision.counts, &mut shared);
        self.plain.clear();
        self.noisy.clear();
        let mut best = 0;
        for (index, features) in decision.features.iter().enumerate() {
            let mut accumulator = shared;
            decision.encoder.action(features, decision.candidates.get(index), &mut accumulator);
            let score = accumulator.output() - features[ActionFeature::Refused] * probe_fee;
            self.plain.push(score);
            self.noisy.push(score + temperature * gumbel(rng));
            if self.noisy[index] > self.noisy[best] {
                best = index;
            }
        }
        best
    }
}
