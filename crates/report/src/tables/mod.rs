//! The tables of a run, in each format.

pub(crate) mod for_people;
mod for_programs;

use std::io::{self, Write};

use kriegbench_tournament::{Error, Run, Tables};

use crate::{calibration, document, gate, html};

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
    match format {
        Format::Text => writeln!(out, "{}", document::text(for_people::blocks(tables, run))),
        Format::Markdown => {
            writeln!(out, "{}", document::markdown(for_people::blocks(tables, run)))
        }
        Format::Json => writeln!(out, "{:#}", for_programs::json(tables, run)),
        Format::StandingsCsv => for_programs::standings_csv(tables, out),
        Format::PairingsCsv => for_programs::pairings_csv(tables, out),
        Format::Html => writeln!(out, "{}", html::report(tables, run)),
    }
}

/// The names and contents of the files that can be made again from a run's journal at any time.
///
/// # Errors
/// If a table cannot be encoded.
pub fn derived_files(tables: &Tables, run: &Run) -> io::Result<Vec<(&'static str, Vec<u8>)>> {
    let mut files = Vec::new();
    for (name, format) in TABLE_FILES {
        let mut contents = Vec::new();
        write(tables, Some(run), format, &mut contents)?;
        files.push((name, contents));
    }
    files.extend(experiment_files(tables, run));
    Ok(files)
}

/// Streams each of [`derived_files`] into the run's folder. It is no part of the stable API.
///
/// # Errors
/// If a file cannot be written. An older file of that name is then left whole.
#[doc(hidden)]
pub fn write_derived_files(tables: &Tables, run: &Run) -> Result<(), Error> {
    for (name, format) in TABLE_FILES {
        run.write_derived_with(name, |out| write(tables, Some(run), format, out))?;
    }
    for (name, contents) in experiment_files(tables, run) {
        run.write_derived(name, &contents)?;
    }
    Ok(())
}

fn experiment_files(tables: &Tables, run: &Run) -> Vec<(&'static str, Vec<u8>)> {
    let mut files = Vec::new();
    files.extend(tables.gate.iter().map(|test| ("summary.md", gate::summary(test, run).into())));
    files.extend(
        tables
            .calibration
            .iter()
            .map(|levels| ("levels.toml", calibration::levels_file(levels).into())),
    );
    files
}
