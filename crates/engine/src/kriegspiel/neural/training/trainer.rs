//! A whole run in the league, round by round.

use super::checkpoint::{Checkpoint, weight_files};
use super::league::League;
use super::round::Round;
use super::summary::Summary;
use crate::Settings;
use crate::kriegspiel::neural::design::{Cooling, Design, OPENING_TEMPERATURE};
use crate::kriegspiel::neural::weights::{Networks, PHASE_FILES, Weights};
use crate::kriegspiel::neural::{policy, value};

/// What is to be trained, and what it starts from.
pub(crate) struct Lineage {
    pub(crate) design: Design,
    pub(crate) predecessor: Settings,
    pub(crate) inherited: &'static Weights,
}

#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub seed: u32,
    pub rounds: u32,
    pub steps_per_round: u32,
}

pub struct Trainer {
    lineage: Lineage,
    plan: Plan,
    checkpoint: String,
    rounds: u32,
}

/// The share of the full learning rate. It falls to nothing over the last two thirds, which
/// averages the noise away.
pub fn schedule(step: u32, steps: u32) -> f32 {
    (1.5 * (steps - step) as f32 / steps as f32).min(1.0)
}

impl Trainer {
    /// The heading of the lines that [`Self::train_round`] gives.
    pub fn heading() -> String {
        format!("round {}  best raids", Summary::heading())
    }

    pub(crate) fn new(lineage: Lineage, plan: Plan) -> Self {
        let inputs = lineage.design.inputs;
        let mut weights = lineage.inherited.clone();
        let inherit = |phase: usize| {
            let older = weights.phases.get(phase).unwrap_or(&weights.phases[0]);
            let policy = older.policy.extended(policy::layout(inputs));
            Networks::new(policy, older.value.extended(value::layout(inputs)))
        };
        weights.phases = (0..PHASE_FILES.len()).map(inherit).collect();
        let start = Checkpoint { rounds: 0, weights, league: League::default() };
        Self { checkpoint: start.to_text(&format!("{plan:?}"), inputs), lineage, plan, rounds: 0 }
    }

    /// Goes on from the text of a [`Self::checkpoint`].
    ///
    /// # Errors
    /// With the reason, if it is damaged or is of another plan.
    pub fn resume(&mut self, checkpoint: String) -> Result<(), String> {
        self.rounds = self.read(&checkpoint)?.rounds;
        self.checkpoint = checkpoint;
        Ok(())
    }

    pub fn checkpoint(&self) -> &str {
        &self.checkpoint
    }

    pub fn is_finished(&self) -> bool {
        self.rounds >= self.plan.rounds
    }

    /// Trains the next round, and gives a line of its figures.
    ///
    /// # Errors
    /// If the last round left weights that cannot be read back.
    pub fn train_round(&mut self) -> Result<String, String> {
        let Plan { seed, rounds, steps_per_round } = self.plan;
        let Checkpoint { weights, league, .. } = self.read(&self.checkpoint)?;
        let seed = u64::from(seed) << u32::BITS | u64::from(self.rounds);
        let mut round = Round::new(self.design(), self.lineage.predecessor, weights, league, seed);
        for step in 0..steps_per_round {
            round.step(schedule(self.rounds * steps_per_round + step, rounds * steps_per_round));
        }
        self.rounds += 1;
        let Round { weights, league, summary, .. } = round;
        let figures = format!("{:5} {summary}  {}", self.rounds, league.best_raids());
        let checkpoint = Checkpoint { rounds: self.rounds, weights, league };
        self.checkpoint =
            checkpoint.to_text(&format!("{:?}", self.plan), self.lineage.design.inputs);
        Ok(figures)
    }

    /// The name and the text of each file of weights.
    ///
    /// # Errors
    /// As [`Self::train_round`].
    pub fn files(&self) -> Result<Vec<(&'static str, String)>, String> {
        Ok(weight_files(self.lineage.design.inputs, &self.read(&self.checkpoint)?.weights))
    }

    fn read(&self, text: &str) -> Result<Checkpoint, String> {
        Checkpoint::parse(text, &format!("{:?}", self.plan), self.lineage.design.inputs)
    }

    /// In the league the engine explores throughout, and goes by its plain filter and its policy alone.
    fn design(&self) -> Design {
        let design = self.lineage.design;
        Design {
            cooling: Cooling { temperature: OPENING_TEMPERATURE, ..design.cooling },
            search: |_, _| None,
            correction: |_| None,
            ..design
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_that_is_resumed_ends_as_one_in_a_single_piece() {
        let plan = Plan { seed: 1, rounds: 2, steps_per_round: 16 };
        let mut whole = Trainer::of_newest_revision(plan);
        let untrained = whole.files().unwrap();
        whole.train_round().unwrap();
        let halfway = whole.checkpoint().to_owned();
        whole.train_round().unwrap();
        assert!(whole.is_finished() && whole.files().unwrap() != untrained);

        let mut resumed = Trainer::of_newest_revision(plan);
        resumed.resume(halfway.clone()).unwrap();
        assert!(!resumed.is_finished());
        resumed.train_round().unwrap();
        assert!(resumed.checkpoint() == whole.checkpoint());

        let mut other = Trainer::of_newest_revision(Plan { seed: 2, ..plan });
        assert!(other.resume(halfway.clone()).unwrap_err().contains("and this run is of"));
        let cut = halfway[..halfway.len() / 2].to_owned();
        assert!(resumed.resume(cut).unwrap_err().contains(".txt"));
    }
}
