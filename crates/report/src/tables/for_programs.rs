//! Tables for scripts and spreadsheets. The keys of JSON and the columns of CSV are the same.

use std::io::{self, Write};

use kriegbench_tournament::{Pairing, Standing, Tables, VariantTables};
use serde_json::{Value as Json, json};

use crate::notes;
use crate::spreadsheet::{Csv, text_cell};

const STANDINGS: &str = "variant,engine,games,wins,draws,losses,score,score_low,score_high,elo,elo_low,elo_high,\
                         illegal_per_move,gap,gap_low,gap_high,faults,brier,brier_low,brier_high,group,spec";
const PAIRINGS: &str =
    "variant,first,second,games,wins,draws,losses,pentanomial,elo,elo_low,elo_high,los";

/// Rounded, so that the last bits of a platform's logarithm do not show.
fn rounded(value: Option<f64>, decimals: i32) -> Json {
    let scale = 10f64.powi(decimals);
    json!(value.map(|value| (value * scale).round() / scale + 0.0))
}

fn elo(value: Option<f64>) -> Json {
    rounded(value, 3)
}

fn share(value: Option<f64>) -> Json {
    rounded(value, 9)
}

fn standing(row: &Standing) -> Json {
    json!({
        "engine": row.engine,
        "games": row.results.games(),
        "wins": row.results.wins,
        "draws": row.results.draws,
        "losses": row.results.losses,
        "score": share(row.score.value),
        "score_low": share(row.score.low),
        "score_high": share(row.score.high),
        "elo": elo(row.elo.value),
        "elo_low": elo(row.elo.low),
        "elo_high": elo(row.elo.high),
        "illegal_per_move": share(row.illegal_per_move),
        "gap": elo(row.gap.value),
        "gap_low": elo(row.gap.low),
        "gap_high": elo(row.gap.high),
        "faults": row.faults,
        "brier": share(row.brier.value),
        "brier_low": share(row.brier.low),
        "brier_high": share(row.brier.high),
        "group": row.group + 1,
        "spec": row.spec,
    })
}

fn pairing(row: &Pairing) -> Json {
    json!({
        "first": row.first,
        "second": row.second,
        "games": row.results.games(),
        "wins": row.results.wins,
        "draws": row.results.draws,
        "losses": row.results.losses,
        "pentanomial": row.pentanomial,
        "elo": elo(row.elo.value),
        "elo_low": elo(row.elo.low),
        "elo_high": elo(row.elo.high),
        "los": share(row.los),
    })
}

fn variant(tables: &VariantTables) -> Json {
    json!({
        "variant": tables.variant.name(),
        "referee": tables.referee,
        "anchor": tables.anchor,
        "games": tables.games,
        "attempts": tables.attempts,
        "endings": tables.endings.iter().map(|&(ending, games)| (ending.word(), games)).collect::<Json>(),
        "white_advantage": elo(tables.white_advantage.value),
        "white_advantage_low": elo(tables.white_advantage.low),
        "white_advantage_high": elo(tables.white_advantage.high),
        "standings": tables.standings.iter().map(standing).collect::<Json>(),
        "pairings": tables.pairings.iter().map(pairing).collect::<Json>(),
        "warnings": tables.caveats.iter().map(notes::caveat).collect::<Json>(),
    })
}

pub(super) fn json(tables: &Tables) -> Json {
    json!({
        "name": tables.name,
        "seed": tables.seed.to_string(),
        "games": tables.games,
        "scheduled_games": tables.scheduled_games,
        "variants": tables.variants.iter().map(variant).collect::<Json>(),
    })
}

pub(super) fn standings_csv(tables: &Tables, out: impl Write) -> io::Result<()> {
    csv(tables, STANDINGS, |variant| variant.standings.iter().map(standing).collect(), out)
}

pub(super) fn pairings_csv(tables: &Tables, out: impl Write) -> io::Result<()> {
    csv(tables, PAIRINGS, |variant| variant.pairings.iter().map(pairing).collect(), out)
}

fn csv(
    tables: &Tables,
    header: &str,
    rows: impl Fn(&VariantTables) -> Vec<Json>,
    out: impl Write,
) -> io::Result<()> {
    let mut csv = Csv::new(out, header)?;
    for variant in &tables.variants {
        for mut row in rows(variant) {
            row["variant"] = variant.variant.name().into();
            csv.row(header.split(',').map(|column| cell(&row[column])))?;
        }
    }
    csv.finish()
}

fn cell(value: &Json) -> String {
    match value {
        Json::Null => String::new(),
        Json::String(text) => text_cell(text),
        Json::Array(items) => items.iter().map(cell).collect::<Vec<_>>().join(" "),
        number => number.to_string(),
    }
}
