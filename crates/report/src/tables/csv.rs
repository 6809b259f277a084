//! The tables as CSV. Each column holds the value of the JSON key with its name.

use std::io::{
    Write, {self},
};

use kriegbench_tournament::Tables;

use super::json::{PairingJson, StandingJson};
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
        for standing in variant.standings.iter().map(StandingJson::new) {
            row.clear();
            row.push(variant.variant.name());
            row.push(&escape_formula(standing.engine));
            push_counts(
                &mut row,
                &[standing.games, standing.wins, standing.draws, standing.losses],
            );
            push_floats(&mut row, &[standing.score, standing.score_low, standing.score_high]);
            push_floats(&mut row, &[standing.elo, standing.elo_low, standing.elo_high]);
            push_floats(&mut row, &[standing.illegal_per_move]);
            push_floats(&mut row, &[standing.gap, standing.gap_low, standing.gap_high]);
            push_counts(&mut row, &[standing.faults]);
            push_floats(&mut row, &[standing.brier, standing.brier_low, standing.brier_high]);
            push_counts(&mut row, &[standing.group]);
            row.push(&escape_formula(standing.spec.unwrap_or_default()));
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
            push_counts(&mut row, &[pairing.games, pairing.wins, pairing.draws, pairing.losses]);
            row.push(&pairing.pentanomial.map(numbers::pentanomial).unwrap_or_default());
            push_floats(&mut row, &[pairing.elo, pairing.elo_low, pairing.elo_high, pairing.los]);
            csv.write_row(row.cells())?;
        }
    }
    csv.finish()
}

fn push_counts(row: &mut Row, counts: &[u64]) {
    for &count in counts {
        row.push_display(count);
    }
}

/// With the digits that JSON has. Its `null` is an empty cell.
fn push_floats(row: &mut Row, values: &[Option<f64>]) {
    for value in values {
        match value.and_then(serde_json::Number::from_f64) {
            Some(number) => row.push_display(number),
            None => row.push(""),
        }
    }
}
