//! The tables as CSV. Each column holds the value of the JSON key with its name.

use std::io::{self, Write};

use kriegbench_tournament::Tables;
use serde_json::{Number, Value};

use super::json::{PairingJson, standing_json};
use crate::csv_writer::{CsvWriter, escape_formula};
use crate::numbers;

const STANDINGS_HEADER: &str = "variant,engine,games,wins,draws,losses,\
                                score,score_low,score_high,elo,elo_low,elo_high,illegal_per_move,\
                                gap,gap_low,gap_high,faults,brier,brier_low,brier_high,group,spec";
const PAIRINGS_HEADER: &str =
    "variant,first,second,games,wins,draws,losses,pentanomial,elo,elo_low,elo_high,los";

pub(super) fn write_standings(tables: &Tables, out: impl Write) -> io::Result<()> {
    let mut csv = CsvWriter::new(out, STANDINGS_HEADER)?;
    for variant in &tables.variants {
        for standing in variant.standings.iter().map(standing_json) {
            let cells = STANDINGS_HEADER.split(',').map(|key| match &standing[key] {
                _ if key == "variant" => variant.variant.to_string(),
                Value::Null => String::new(),
                Value::String(text) => escape_formula(text).into_owned(),
                number => number.to_string(),
            });
            csv.write_row(cells)?;
        }
    }
    csv.finish()
}

pub(super) fn write_pairings(tables: &Tables, out: impl Write) -> io::Result<()> {
    let mut csv = CsvWriter::new(out, PAIRINGS_HEADER)?;
    // With the digits that JSON has.
    let digits = |figure: Option<f64>| Some(Number::from_f64(figure?)?.to_string());
    for variant in &tables.variants {
        for row in variant.pairings.iter().map(PairingJson::new) {
            let mut cells = vec![variant.variant.to_string()];
            cells.extend([row.first, row.second].map(|name| escape_formula(name).into_owned()));
            cells.extend(
                [row.games, row.wins, row.draws, row.losses].map(|count| count.to_string()),
            );
            cells.push(row.pentanomial.map(numbers::pentanomial).unwrap_or_default());
            let figures = [row.elo, row.elo_low, row.elo_high, row.los];
            cells.extend(figures.map(|figure| digits(figure).unwrap_or_default()));
            csv.write_row(cells)?;
        }
    }
    csv.finish()
}
