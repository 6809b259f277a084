//! All that a batch of games has taught.

use super::imitation::Tally;
use super::league::Report;
use super::summary::Summary;
use crate::kriegspiel::neural::plausibility::BeliefNet;
use crate::kriegspiel::neural::weights::{Networks, Weights};

pub(super) struct Gradients {
    pub(super) phases: Vec<Networks>,
    pub(super) belief: BeliefNet,
    pub(super) tally: Tally,
    pub(super) reports: Vec<Report>,
    pub(super) summary: Summary,
}

impl Gradients {
    /// Zeros in the shape of `weights`.
    pub(super) fn new(weights: &Weights) -> Self {
        let zeros = |nets: &Networks| Networks::new(nets.policy.zeros(), nets.value.zeros());
        Self {
            phases: weights.phases.iter().map(zeros).collect(),
            belief: weights.belief.zeros(),
            tally: Tally::new(),
            reports: Vec::new(),
            summary: Summary::default(),
        }
    }

    /// Moves what `other` holds into this one.
    #[inline(always)]
    pub(super) fn absorb(&mut self, other: &mut Self) {
        for (own, more) in self.phases.iter_mut().zip(&mut other.phases) {
            own.policy.absorb(&mut more.policy);
            own.value.absorb(&mut more.value);
        }
        self.belief.absorb(&mut other.belief);
        self.tally.merge(&std::mem::replace(&mut other.tally, Tally::new()));
        self.reports.append(&mut other.reports);
        self.summary.merge(&std::mem::take(&mut other.summary));
    }
}
