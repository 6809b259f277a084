//! All that revision 2 has learned.

use std::sync::LazyLock;

use super::endgame::inputs::{self, EndgameNet};
use super::plausibility::{self, BeliefNet};
use super::policy::{self, PolicyNet};
use super::value::{self, ValueNet};
use crate::kriegspiel::belief::opponent_model::OpponentModel;
use crate::kriegspiel::weights_file::built_in;

/// What is learned in the league.
#[derive(Clone)]
pub(super) struct Weights {
    pub(super) policy: PolicyNet,
    pub(super) value: ValueNet,
    pub(super) belief: BeliefNet,
    pub(super) opponent_model: OpponentModel,
}

impl Weights {
    /// # Panics
    /// If a text is damaged. They are all built in, or have just been written by the trainer.
    pub(super) fn parse(policy: &str, value: &str, belief: &str, opponent_model: &str) -> Self {
        Self {
            policy: built_in("policy.txt", PolicyNet::parse(policy::LAYOUT, policy)),
            value: built_in("value.txt", ValueNet::parse(value::LAYOUT, value)),
            belief: built_in("belief.txt", BeliefNet::parse(plausibility::LAYOUT, belief)),
            opponent_model: built_in("opponent_model.txt", OpponentModel::parse(opponent_model)),
        }
    }
}

pub(super) static WEIGHTS: LazyLock<Weights> = LazyLock::new(|| {
    Weights::parse(
        include_str!("weights/policy.txt"),
        include_str!("weights/value.txt"),
        include_str!("weights/belief.txt"),
        include_str!("weights/opponent_model.txt"),
    )
});

/// It is the largest, and is read only once a king is bare.
pub(super) static ENDGAME_NET: LazyLock<EndgameNet> = LazyLock::new(|| {
    let net = EndgameNet::parse(inputs::LAYOUT, include_str!("weights/endgame.txt"));
    built_in("endgame.txt", net)
});
