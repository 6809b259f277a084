//! What an experiment adds to the report of its run.
//!
//! A new experiment is a module here that implements [`Experiment`], and a line in [`find`].
//! Nothing else in the crate names an experiment.

pub mod audit;
pub mod calibration;
pub mod gate;
pub mod guard;
mod tuning;

use kriegbench_tournament::experiments::audit::Audit;
use kriegbench_tournament::experiments::guard::Guard;
use kriegbench_tournament::experiments::tuning::Tuning;
use kriegbench_tournament::{Game, Run, Tables, Warning};
use maud::Markup;

use crate::document::{self, Block};
use crate::messages;
use crate::tables::text;

/// The result of the experiment that `tables` are of. A plain tournament has none.
pub(crate) fn find(tables: &Tables) -> Option<&dyn Experiment> {
    match tables {
        Tables { gate: Some(gate), .. } => Some(gate),
        Tables { calibration: Some(calibration), .. } => Some(calibration),
        _ => result::<Audit>(tables).or(result::<Guard>(tables)).or(result::<Tuning>(tables)),
    }
}

fn result<T: Experiment + 'static>(tables: &Tables) -> Option<&dyn Experiment> {
    Some(tables.result::<T>()?)
}

/// The result of an experiment, in each format. A `run`, where there is one, gives replay lines.
pub(crate) trait Experiment {
    /// Its part of the text and the Markdown, which follows the standings.
    fn blocks(&self, run: Option<&Run>) -> Vec<Block<'_>>;

    /// An object whose keys go before those of every run.
    fn json(&self, run: Option<&Run>) -> serde_json::Value;

    /// The paragraphs at the top of the HTML report. The first is the lead.
    fn summary(&self) -> Vec<String>;

    /// The charts and tables that follow those paragraphs.
    fn html(&self, run: Option<&Run>) -> Markup;

    /// The files that it adds to the run's folder. Each must hold the run's `warnings`.
    fn derived_files(&self, _run: &Run, _warnings: &[Warning]) -> Vec<DerivedFile> {
        Vec::new()
    }

    /// Whether the standings and pairings are shown. JSON and CSV always have them.
    fn shows_standings(&self) -> bool {
        true
    }

    /// Whether it is meant to stop short of its schedule, so that the run is not called unfinished.
    fn stops_early(&self) -> bool {
        false
    }

    /// The games that the HTML report shows before any others.
    fn featured_games(&self) -> Vec<Game> {
        Vec::new()
    }
}

/// A short file that can be made again from a run's journal.
pub(crate) struct DerivedFile {
    pub(crate) name: &'static str,
    pub(crate) contents: String,
}

/// `summary.md` of an experiment that judges, for a pull request.
fn summary_file(experiment: &dyn Experiment, run: &Run, warnings: &[Warning]) -> String {
    let config = run.config();
    let variant = config.conditions()[0].variant;
    let mut blocks = experiment.blocks(Some(run));
    blocks.extend(text::warning_blocks(warnings));
    blocks.push(Block::Paragraph(format!("{}, {variant}, seed {}", config.name(), config.seed())));
    document::to_markdown(&blocks)
}

/// The same when there are no games to show. `title` is the experiment's name.
fn broken_summary_file(title: &str, reason: &str) -> String {
    let heading = Block::Heading(format!("{title}: broken"));
    document::to_markdown(&[heading, Block::Code(reason.to_owned())])
}

/// `notes` and `warnings` as comments of a TOML file.
fn toml_comments(notes: impl IntoIterator<Item = String>, warnings: &[Warning]) -> String {
    let warnings =
        warnings.iter().map(|warning| format!("Warning: {}", messages::warning(warning)));
    // A warning may quote a file, and must stay one comment.
    let comment = |note: String| format!("# {}\n", note.replace(char::is_control, " "));
    notes.into_iter().chain(warnings).map(comment).collect()
}
