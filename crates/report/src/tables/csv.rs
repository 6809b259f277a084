//! The tables as CSV. Each column holds the value of the JSON key with its name.

use std::io::{self, Write};

use kriegbench_tournament::Tables;
use serde_json::{Number, Value};

use super::json::{PairingJson, standing_json};
use crate::csv_writer::{CsvWriter, escape_formula};
use crate::numbers;
use crate::row::Row;

const STANDINGS_HEADER: &str = "variant,engine,games,wins,draws,losses,\
                                score,score_low,score_high,elo,elo_low,elo_high,illegal_per_move,\
                                gap,gap_low,gap_high,faults,brier,brier_low,brier_high,group,spec";
const PAIRINGS_HEADER: &str =
    "variant,first,second,games,wins,draws,losses,pentanomial,elo,elo_low,elo_high,los";

pub(super) fn write_standings(tables: &Tables, out: impl Write) -> io::Result<()> {
    let mut csv = CsvWriter::new(out, STANDINGS_HEADER)?;
    let mut row = Row::default();
    for variant in &tables.variants {
        for standing in variant.standings.iter().map(standing_json) {
            row.clear();
            row.push(variant.variant.name());
            for key in STANDINGS_HEADER.split(',').skip(1) {
                match &standing[key] {
                    Value::Null => row.push(""),
                    Value::String(text) => row.push(&escape_formula(text)),
                    number => row.push_display(number),
                }
            }
            csv.write_row(row.cells())?;
        }
    }
    csv.finish()
}

pub(super) fn write_pairings(tables: &Tables, out: impl Write) -> io::Result<()> {
    let mut csv = CsvWriter::new(out, PAIRINGS_HEADER)?;
    let mut row = Row::default();
    for variant in &tables.variants {
        for pairing in variant.pairings.iter().map(PairingJson::new) {
            row.clear();
            row.push(variant.variant.name());
            row.push(&escape_formula(pairing.first));
            row.push(&escape_formula(pairing.second));
            for count in [pairing.games, pairing.wins, pairing.draws, pairing.losses] {
                row.push_display(count);
            }
            row.push(&pairing.pentanomial.map(numbers::pentanomial).unwrap_or_default());
            for figure in [pairing.elo, pairing.elo_low, pairing.elo_high, pairing.los] {
                // With the digits that JSON has.
                match figure.and_then(Number::from_f64) {
                    Some(number) => row.push_display(number),
                    None => row.push(""),
                }
            }
            csv.write_row(row.cells())?;
        }
    }
    csv.finish()
}
