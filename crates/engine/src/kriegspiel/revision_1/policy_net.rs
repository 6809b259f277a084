//! The policy network, which scores an action in pawns, and the greedy choice by those scores.

use std::sync::LazyLock;

use super::network::{Network, Row, WIDTH};
use crate::Rng;
use crate::kriegspiel::policy::features::{
    ActionFeature, ActionFeatures, StateFeature, StateFeatures,
};
use crate::kriegspiel::weights_file::{WeightsLayout, built_in};

/// The most noise that is added to a score, in pawns. It keeps the engine out of cycles, and makes
/// it harder to predict.
const MAX_NOISE: f32 = 0.1;
const NOISE_STEPS: u32 = 1024;
const CENTIPAWNS_PER_PAWN: f32 = 100.0;

/// The inputs are the features of the state, and then those of an action.
pub(crate) type PolicyNet = Network<{ StateFeature::COUNT + ActionFeature::COUNT + 1 }>;

impl PolicyNet {
    pub(crate) fn trained() -> &'static Self {
        static TRAINED: LazyLock<PolicyNet> = LazyLock::new(|| {
            built_in("weights.txt", PolicyNet::parse(include_str!("weights.txt")))
        });
        &TRAINED
    }

    fn layout() -> WeightsLayout {
        let names = StateFeature::NAMES.iter().chain(ActionFeature::NAMES).chain(&["Output"]);
        WeightsLayout {
            row_noun: "feature",
            row_names: names.map(|&name| name.to_owned()).collect(),
            range: i16::MIN.into()..=i16::MAX.into(),
            unit: 1.0 / 1024.0,
        }
    }

    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let mut net = Self::ZERO;
        net.rows.copy_from_slice(&Self::layout().parse(text)?);
        Ok(net)
    }

    /// The part of the pre-activations that all actions share.
    #[inline(always)]
    pub(crate) fn state_sums(&self, state: &StateFeatures) -> Row {
        self.accumulate([0.0; WIDTH], 0, &state.values)
    }

    /// The pre-activations for one action.
    #[inline(always)]
    pub(crate) fn action_sums(&self, state_sums: Row, action: &ActionFeatures) -> Row {
        self.accumulate(state_sums, StateFeature::COUNT, &action.values)
    }
}

/// Takes the action with the best score, after noise.
pub(crate) struct GreedySelector<'a> {
    net: &'a PolicyNet,
    /// In pawns.
    probe_fee: f32,
}

impl<'a> GreedySelector<'a> {
    /// `probe_fee` is in centipawns.
    pub(crate) fn new(net: &'a PolicyNet, probe_fee: u32) -> Self {
        Self { net, probe_fee: probe_fee as f32 / CENTIPAWNS_PER_PAWN }
    }

    /// The network's output, less the probe fee times the probability of a refusal.
    #[inline(always)]
    pub(crate) fn score(&self, state_sums: Row, action: &ActionFeatures) -> f32 {
        let sums = self.net.action_sums(state_sums, action);
        self.net.output(&sums) - action[ActionFeature::Refused] * self.probe_fee
    }

    /// The index of the best of `actions`, or 0 if there is none.
    #[inline(always)]
    pub(crate) fn pick(
        &self,
        state: &StateFeatures,
        actions: &[ActionFeatures],
        rng: &mut Rng,
    ) -> usize {
        let state_sums = self.net.state_sums(state);
        let mut best_score = f32::MIN;
        let mut best_index = 0;
        for (index, action) in actions.iter().enumerate() {
            let noise = rng.below(NOISE_STEPS) as f32 * (MAX_NOISE / NOISE_STEPS as f32);
            let score = self.score(state_sums, action) + noise;
            if score > best_score {
                best_score = score;
                best_index = index;
            }
        }
        best_index
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = include_str!("weights.txt");

    #[test]
    fn a_damaged_file_is_refused() {
        let cases = [
            ("OwnPawns", "OwnPrawns", r#"line 4: unknown feature "OwnPrawns""#),
            ("OwnPawns", "Bias", r#"line 4: feature "Bias" is already on line 3"#),
            ("OwnPawns", "#", r#"line 97: the file ends without feature "OwnPawns""#),
            ("Bias -4446", "Bias", r#"line 3: feature "Bias" needs 32 numbers, not 31"#),
            ("-4446", "x", r#"line 3: "x" is not a whole number from -32768 to 32767"#),
        ];
        for (good, bad, message) in cases {
            let error = PolicyNet::parse(&TEXT.replacen(good, bad, 1)).err().unwrap();
            assert_eq!(error.to_string(), message);
        }
    }
}
