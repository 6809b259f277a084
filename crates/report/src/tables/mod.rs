//! The tables of a run, in each format.
//!
//! A large run has a million pairings, so every format is written row by row.

mod csv;
pub mod grids;
pub(crate) mod headline;
mod json;
#[cfg(test)]
mod tests;
pub mod text;

use std::io::{self, BufWriter, Write};

use kriegbench_game::Error;
use kriegbench_tournament::store::Outputs;

use self::text::Detail;
use crate::document::{self, Block};
use crate::{Report, Stored, html};

const BUFFER_BYTES: usize = 64 * 1024;

pub const PAGE: &str = "report.html";

/// The derived files of every run. An experiment may add its own.
const TABLE_FILES: [(&str, ReportFormat); 4] = [
    ("standings.csv", ReportFormat::StandingsCsv),
    ("pairings.csv", ReportFormat::PairingsCsv),
    ("report.json", ReportFormat::Json),
    (PAGE, ReportFormat::Html),
];

/// A way to write the report of a run. `--help` shows the comments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum ReportFormat {
    /// Aligned text
    #[value(name = "table")]
    Text,
    Json,
    /// The standings. The run's folder also has pairings.csv
    #[value(name = "csv")]
    StandingsCsv,
    #[value(skip)]
    PairingsCsv,
    Markdown,
    /// One page with charts
    Html,
}

/// Writes `report` to `out`, and leaves it to the caller when to flush that.
pub fn write(report: &Report<'_>, format: ReportFormat, out: &mut dyn Write) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, out);
    match format {
        ReportFormat::Text => document::write_text(&text::blocks(report, Detail::Full), &mut out)?,
        ReportFormat::Markdown => {
            document::write_markdown(&text::blocks(report, Detail::Full), &mut out)?
        }
        ReportFormat::Json => json::write(report, &mut out)?,
        ReportFormat::StandingsCsv => csv::write_standings(report.tables, &mut out)?,
        ReportFormat::PairingsCsv => csv::write_pairings(report.tables, &mut out)?,
        ReportFormat::Html => writeln!(out, "{}", html::report(report).map_err(io::Error::other)?)?,
    }
    out.into_inner()?;
    Ok(())
}

/// Writes the answer of `report` as text, without the tables that few readers need at once.
pub fn write_brief(report: &Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    document::write_text(&text::blocks(report, Detail::Brief), out)
}

/// Writes the files that can be made again from a run's journal at any time.
///
/// # Errors
/// If a file cannot be written. An older file of that name is then left whole.
pub fn write_derived_files(report: &Report<'_>, outputs: &mut Outputs) -> Result<(), Error> {
    for (name, format) in TABLE_FILES {
        outputs.write(name, |out| write(report, format, out))?;
    }
    if let Some(Stored { run, section, .. }) = report.stored {
        for file in section.derived_files(run, &report.tables.warnings) {
            outputs.write(file.name, |out| out.write_all(file.contents.as_bytes()))?;
        }
    }
    Ok(())
}

/// The experiment's result and the warnings in Markdown, for a pull request.
pub fn summary(report: &Report<'_>) -> String {
    let Some(Stored { run, section, .. }) = report.stored else { return String::new() };
    let config = run.config();
    let variant = config.conditions[0].variant;
    let mut blocks = section.blocks(run);
    blocks.extend(text::warning_blocks(&report.tables.warnings));
    blocks.push(Block::Paragraph(format!("{}, {variant}, seed {}", config.name, config.seed)));
    document::to_markdown(&blocks)
}

/// What stands in for that summary while the `experiment` of this name has no verdict.
pub fn broken_summary(experiment: &str, reason: &str) -> String {
    let (initial, rest) = experiment.split_at(1);
    let heading = Block::Heading(format!("{}{rest}: broken", initial.to_uppercase()));
    document::to_markdown(&[heading, Block::Code(reason.to_owned())])
}
