//! The tables of a run, in each format.
//!
//! A large run has a million pairings, so every format is written row by row.

mod csv;
pub(crate) mod grids;
mod json;
#[cfg(test)]
mod tests;
pub(crate) mod text;

use std::io::{self, BufWriter, Write};

use kriegbench_tournament::{Error, Outputs, Run, Tables};

use crate::experiments::{self, DerivedFile};
use crate::{document, html};

const BUFFER_BYTES: usize = 64 * 1024;

/// The derived files of every run. An experiment may add its own.
const TABLE_FILES: [(&str, Format); 4] = [
    ("standings.csv", Format::StandingsCsv),
    ("pairings.csv", Format::PairingsCsv),
    ("report.json", Format::Json),
    ("report.html", Format::Html),
];

/// A way to write tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Every table, aligned for a terminal.
    Text,
    /// Every table, as Markdown.
    Markdown,
    /// Every table, as one JSON object.
    Json,
    /// The standings of all variants, as one CSV table.
    StandingsCsv,
    /// The pairings of all variants, as one CSV table.
    PairingsCsv,
    /// One page with charts and a few games, which needs no other file.
    Html,
}

/// Writes `tables` to `out`. The `run` that they are of gives replay lines and games.
///
/// # Errors
/// If `out` fails.
pub fn write(
    tables: &Tables,
    run: Option<&Run>,
    format: Format,
    mut out: impl Write,
) -> io::Result<()> {
    write_buffered(tables, run, format, &mut out)
}

fn write_buffered(
    tables: &Tables,
    run: Option<&Run>,
    format: Format,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, out);
    match format {
        Format::Text => document::write_text(&text::blocks(tables, run), &mut out)?,
        Format::Markdown => document::write_markdown(&text::blocks(tables, run), &mut out)?,
        Format::Json => json::write(tables, run, &mut out)?,
        Format::StandingsCsv => csv::write_standings(tables, &mut out)?,
        Format::PairingsCsv => csv::write_pairings(tables, &mut out)?,
        Format::Html => writeln!(out, "{}", html::report(tables, run))?,
    }
    // This empties the buffer, and leaves it to the caller when to flush its own writer.
    out.into_inner()?;
    Ok(())
}

/// Writes the files that can be made again from a run's journal at any time.
///
/// # Errors
/// If a file cannot be written. An older file of that name is then left whole.
pub fn write_derived_files(tables: &Tables, run: &Run, outputs: &mut Outputs) -> Result<(), Error> {
    for (name, format) in TABLE_FILES {
        outputs.write(name, |out| write(tables, Some(run), format, out))?;
    }
    for file in experiment_files(tables, run) {
        outputs.write(file.name, |out| out.write_all(file.contents.as_bytes()))?;
    }
    Ok(())
}

fn experiment_files(tables: &Tables, run: &Run) -> Vec<DerivedFile> {
    match experiments::find(tables) {
        Some(experiment) => experiment.derived_files(run, &tables.warnings),
        None => Vec::new(),
    }
}
