//! All that revision 2 has learned.

use std::sync::LazyLock;

use super::endgame::inputs::{self, EndgameNet};
use super::plausibility::{self, BeliefNet};
use super::policy::{self, PolicyNet};
use super::value::{self, ValueNet};
use crate::kriegspiel::belief::opponent_model::OpponentModel;
use crate::kriegspiel::weights_file::ParseError;

/// What is learned in the league.
#[derive(Clone)]
pub(super) struct Weights {
    pub(super) policy: PolicyNet,
    pub(super) value: ValueNet,
    pub(super) belief: BeliefNet,
    pub(super) opponent_model: OpponentModel,
}

pub(super) static WEIGHTS: LazyLock<Weights> = LazyLock::new(|| {
    let policy = PolicyNet::parse(policy::LAYOUT, include_str!("weights/policy.txt"));
    let value = ValueNet::parse(value::LAYOUT, include_str!("weights/value.txt"));
    let belief = BeliefNet::parse(plausibility::LAYOUT, include_str!("weights/belief.txt"));
    let opponent_model = OpponentModel::parse(include_str!("weights/opponent_model.txt"));
    Weights {
        policy: built_in("policy.txt", policy),
        value: built_in("value.txt", value),
        belief: built_in("belief.txt", belief),
        opponent_model: built_in("opponent_model.txt", opponent_model),
    }
});

/// It is the largest, and is read only once a king is bare.
pub(super) static ENDGAME_NET: LazyLock<EndgameNet> = LazyLock::new(|| {
    let net = EndgameNet::parse(inputs::LAYOUT, include_str!("weights/endgame.txt"));
    built_in("endgame.txt", net)
});

fn built_in<T>(name: &str, parsed: Result<T, ParseError>) -> T {
    parsed.unwrap_or_else(|error| panic!("the built-in {name}, {error}"))
}
