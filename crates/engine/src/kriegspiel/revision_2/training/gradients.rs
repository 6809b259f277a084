//! All that a batch of games has taught.

use super::Summary;
use super::imitation::Tally;
use super::league::Report;
use crate::kriegspiel::revision_2::network::Network;
use crate::kriegspiel::revision_2::plausibility::{self, BeliefNet};
use crate::kriegspiel::revision_2::policy::{self, PolicyNet};
use crate::kriegspiel::revision_2::value::{self, ValueNet};

pub(super) struct Gradients {
    pub(super) policy: PolicyNet,
    pub(super) value: ValueNet,
    pub(super) belief: BeliefNet,
    pub(super) tally: Tally,
    pub(super) reports: Vec<Report>,
    pub(super) summary: Summary,
}

impl Gradients {
    pub(super) fn new() -> Self {
        Self {
            policy: Network::zero(policy::LAYOUT),
            value: Network::zero(value::LAYOUT),
            belief: Network::zero(plausibility::LAYOUT),
            tally: Tally::new(),
            reports: Vec::new(),
            summary: Summary::default(),
        }
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.policy.add_gradient(&other.policy);
        self.value.add_gradient(&other.value);
        self.belief.add_gradient(&other.belief);
        self.tally.merge(&other.tally);
        self.reports.extend(other.reports);
        self.summary.merge(&other.summary);
    }
}
