//! The tables of a run, in each format.

mod for_people;
mod for_programs;

use std::io::{self, Write};

use kriegbench_tournament::Tables;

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
}

/// The files that a run's folder gets, which can be made again from its journal at any time.
pub const DERIVED_FILES: &[(&str, Format)] = &[
    ("standings.csv", Format::StandingsCsv),
    ("pairings.csv", Format::PairingsCsv),
    ("report.json", Format::Json),
];

/// Writes `tables` to `out`.
///
/// # Errors
/// If `out` fails.
pub fn write(tables: &Tables, format: Format, mut out: impl Write) -> io::Result<()> {
    match format {
        Format::Text => writeln!(out, "{}", for_people::text(tables)),
        Format::Markdown => writeln!(out, "{}", for_people::markdown(tables)),
        Format::Json => writeln!(out, "{:#}", for_programs::json(tables)),
        Format::StandingsCsv => for_programs::standings_csv(tables, out),
        Format::PairingsCsv => for_programs::pairings_csv(tables, out),
    }
}
