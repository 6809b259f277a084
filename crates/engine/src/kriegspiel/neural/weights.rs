//! All that a revision has learned in its league.

use super::design::Phase;
use super::integer::IntegerRows;
use super::network::InputSet;
use super::plausibility::{self, BeliefNet};
use super::policy::{self, PolicyNet};
use super::value::{self, ValueNet};
use crate::kriegspiel::belief::opponent_model::OpponentModel;
use crate::kriegspiel::facts::Facts;

/// The networks that choose the moves in one phase of the game.
#[derive(Clone)]
pub(crate) struct Networks {
    pub(super) policy: PolicyNet,
    pub(super) value: ValueNet,
    /// The same, only faster. Their sums round otherwise than those of revision 2 must.
    pub(super) integers: Option<IntegerNetworks>,
}

#[derive(Clone)]
pub(super) struct IntegerNetworks {
    pub(super) policy: IntegerRows<{ policy::WIDTH }>,
    pub(super) value: IntegerRows<{ value::WIDTH }>,
}

impl Networks {
    pub(super) fn new(policy: PolicyNet, value: ValueNet) -> Self {
        Self { policy, value, integers: None }
    }
}

#[derive(Clone)]
pub(crate) struct Weights {
    /// Those of each [`Phase`]. With no second pair, the whole game is the main phase.
    pub(super) phases: Vec<Networks>,
    pub(super) belief: BeliefNet,
    pub(super) opponent_model: OpponentModel,
}

/// The name and the text of a file.
pub(crate) type File<'a> = (&'a str, &'a str);

/// The files of the policy network and of the value network, for each phase.
pub(super) const PHASE_FILES: [[&str; 2]; 2] =
    [["policy.txt", "value.txt"], ["ending_policy.txt", "ending_value.txt"]];
pub(super) const BELIEF_FILE: &str = "belief.txt";
pub(super) const MODEL_FILE: &str = "opponent_model.txt";

/// The [`File`]s of these names in the folder `weights` beside the caller.
macro_rules! built_in_files {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("weights/", $name)))),*]
    };
}
pub(crate) use built_in_files;

impl Weights {
    pub(crate) fn parse(inputs: InputSet, files: &[File<'_>]) -> Result<Self, String> {
        let mut phases = Vec::new();
        for [policy, value] in PHASE_FILES {
            if phases.is_empty() || files.iter().any(|&(name, _)| name == policy) {
                let policy = parse_file(files, policy, |text| {
                    PolicyNet::parse(policy::layout(inputs), text)
                })?;
                let value =
                    parse_file(files, value, |text| ValueNet::parse(value::layout(inputs), text))?;
                phases.push(Networks::new(policy, value));
            }
        }
        let parse_belief = |text: &str| BeliefNet::parse(plausibility::LAYOUT, text);
        Ok(Self {
            phases,
            belief: parse_file(files, BELIEF_FILE, parse_belief)?,
            opponent_model: parse_file(files, MODEL_FILE, OpponentModel::parse)?,
        })
    }

    /// For play, since training changes the weights.
    pub(crate) fn with_integers(mut self) -> Self {
        for networks in &mut self.phases {
            networks.integers = Some(IntegerNetworks {
                policy: IntegerRows::of(&networks.policy, policy::UNIT),
                value: IntegerRows::of(&networks.value, value::UNIT),
            });
        }
        self
    }

    #[inline(always)]
    pub(super) fn phase(&self, facts: &Facts) -> Phase {
        if self.phases.len() > 1 && facts.has_few_enemies() { Phase::Ending } else { Phase::Main }
    }

    #[inline(always)]
    pub(super) fn of(&self, phase: Phase) -> &Networks {
        &self.phases[phase as usize]
    }
}

pub(super) fn parse_file<T>(
    files: &[File<'_>],
    name: &str,
    parse: impl Fn(&str) -> Result<T, String>,
) -> Result<T, String> {
    let (_, text) = files.iter().find(|file| file.0 == name).ok_or(format!("{name} is missing"))?;
    parse(text).map_err(|cause| format!("{name}, {cause}"))
}
