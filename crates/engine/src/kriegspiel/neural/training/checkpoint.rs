//! The state of training between two rounds, as text.
//!
//! Each round starts from nothing but this, so a run that is resumed ends as one in a single piece.

use super::league::League;
use crate::kriegspiel::neural::network::InputSet;
use crate::kriegspiel::neural::weights::{
    BELIEF_FILE, File, MODEL_FILE, PHASE_FILES, Weights, parse_file,
};
use crate::kriegspiel::neural::{plausibility, policy, value};

/// Starts the line that has the name of a file.
const HEADING: &str = "==> ";
const RAIDS_FILE: &str = "raids.txt";

/// The name and the text of each file of weights.
pub(super) fn weight_files(inputs: InputSet, weights: &Weights) -> Vec<(&'static str, String)> {
    let mut files = Vec::new();
    for ([policy, value], networks) in PHASE_FILES.into_iter().zip(&weights.phases) {
        files.push((policy, networks.policy.to_text(policy::layout(inputs))));
        files.push((value, networks.value.to_text(value::layout(inputs))));
    }
    files.push((BELIEF_FILE, weights.belief.to_text(plausibility::LAYOUT)));
    files.push((MODEL_FILE, weights.opponent_model.to_text()));
    files
}

pub(super) struct Checkpoint {
    pub(super) rounds: u32,
    pub(super) weights: Weights,
    pub(super) league: League,
}

impl Checkpoint {
    /// `plan` tells one run from another.
    pub(super) fn to_text(&self, plan: &str, inputs: InputSet) -> String {
        let mut text = format!("{plan}\n{}\n", self.rounds);
        let raids = (RAIDS_FILE, self.league.to_text());
        for (name, content) in weight_files(inputs, &self.weights).into_iter().chain([raids]) {
            text += &format!("{HEADING}{name}\n{content}");
        }
        text
    }

    pub(super) fn parse(text: &str, plan: &str, inputs: InputSet) -> Result<Self, String> {
        let mut parts = text.split(HEADING).filter_map(|part| part.split_once('\n'));
        let (stored_plan, rounds) = parts.next().ok_or("it is empty")?;
        if stored_plan != plan {
            return Err(format!("it is of {stored_plan:?}, and this run is of {plan:?}"));
        }
        let files: Vec<File<'_>> = parts.collect();
        Ok(Self {
            rounds: rounds.trim().parse().map_err(|_| "line 2: this is no number of rounds")?,
            weights: Weights::parse(inputs, &files)?,
            league: parse_file(&files, RAIDS_FILE, League::parse)?,
        })
    }
}
