//! What an experiment adds to the report of its run.

use kriegbench_tournament::Run;
use kriegbench_tournament::analysis::Warning;
use maud::Markup;

use crate::document::Block;
use crate::{Alias, Example, NextStep, messages};

/// The result of an experiment, in each format.
pub trait Section {
    /// Its part of the text and the Markdown, which follows the standings.
    fn blocks(&self, _run: &Run) -> Vec<Block<'_>> {
        Vec::new()
    }

    /// An object whose keys go before those of every run.
    fn json(&self, _run: &Run) -> serde_json::Value {
        serde_json::Value::Null
    }

    /// The paragraphs at the top of the HTML report, of which the first is the lead. With none, the
    /// report names the strongest engine.
    fn summary(&self) -> Vec<String> {
        Vec::new()
    }

    /// The charts and tables that follow those paragraphs.
    fn html(&self, _run: &Run) -> Markup {
        Markup::default()
    }

    /// The files that it adds to the run's folder. Each must hold the run's `warnings`.
    fn derived_files(&self, _run: &Run, _warnings: &[Warning]) -> Vec<DerivedFile> {
        Vec::new()
    }

    /// What the command that played it suggests doing next.
    fn next_steps(&self, _run: &Run) -> Vec<NextStep> {
        Vec::new()
    }

    /// Whether the standings and pairings are shown. JSON and CSV always have them.
    fn shows_standings(&self) -> bool {
        false
    }

    /// Whether it is meant to stop short of its schedule, so that the run is not called unfinished.
    fn stops_early(&self) -> bool {
        true
    }

    /// The moments to which its HTML links. The page holds their games, however large the run.
    fn examples(&self, _run: &Run) -> Vec<Example> {
        Vec::new()
    }

    /// Its own names for engines of the run.
    fn aliases(&self) -> Vec<Alias> {
        Vec::new()
    }
}

/// A short file that can be made again from a run's journal.
pub struct DerivedFile {
    pub name: &'static str,
    pub contents: String,
}

impl DerivedFile {
    /// `notes` and `warnings` as comments of a TOML file.
    pub fn toml_comments(notes: impl IntoIterator<Item = String>, warnings: &[Warning]) -> String {
        let warnings = warnings.iter().map(|each| format!("Warning: {}", messages::warning(each)));
        // A warning may quote a file, and must stay one comment.
        let comment = |note: String| format!("# {}\n", note.replace(char::is_control, " "));
        notes.into_iter().chain(warnings).map(comment).collect()
    }
}
