//! Tables for scripts and spreadsheets. Each column of CSV is the key of JSON with its name.

use std::io::{self, Write};

use kriegbench_tournament::{Pairing, Run, Standing, Tables, VariantTables};
use serde_json::{Value as Json, json};

use crate::figures::rounded;
use crate::spreadsheet::{Csv, text_cell};
use crate::{calibration, gate, notes};

const STANDINGS: &str = "variant,engine,games,wins,draws,losses,score,score_low,score_high,elo,elo_low,elo_high,\
                         illegal_per_move,gap,gap_low,gap_high,faults,brier,brier_low,brier_high,group,spec";
const PAIRINGS: &str =
    "variant,first,second,games,wins,draws,losses,pentanomial,elo,elo_low,elo_high,los";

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
        "particles": row.grid_place.map(|place| place.0),
        "probe_fee": row.grid_place.map(|place| place.1),
        "mean_turn_ms": rounded(row.times.mean().map(|mean| 1e3 * mean.as_secs_f64()), 4),
        "worst_turn_ms": rounded(row.times.mean().map(|_| 1e3 * row.times.worst.as_secs_f64()), 4),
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
        "anchor": tables.anchors.first().map(|anchor| &anchor.0),
        "games": tables.games,
        "attempts": tables.standings.iter().all(|row| row.spec.is_some()).then_some(tables.attempts),
        "endings": tables.endings.iter().map(|&(ending, games)| (ending.word(), games)).collect::<Json>(),
        "drawn_material": tables.drawn_material.iter().map(|&(material, games)| (material.to_string(), games)).collect::<Json>(),
        "white_advantage": elo(tables.white_advantage.value),
        "white_advantage_low": elo(tables.white_advantage.low),
        "white_advantage_high": elo(tables.white_advantage.high),
        "standings": tables.standings.iter().map(standing).collect::<Json>(),
        "pairings": tables.pairings.iter().map(pairing).collect::<Json>(),
        "warnings": tables.caveats.iter().map(notes::caveat).collect::<Json>(),
    })
}

pub(super) fn json(tables: &Tables, run: Option<&Run>) -> Json {
    let verdict = tables
        .gate
        .as_ref()
        .map(|test| gate::json(test, run))
        .or(tables.calibration.as_ref().map(calibration::json));
    let mut json = verdict.unwrap_or(json!({}));
    json["name"] = json!(tables.name);
    json["seed"] = json!(tables.seed.map(|seed| seed.to_string()));
    json["games"] = json!(tables.games);
    json["scheduled_games"] = json!(tables.scheduled_games);
    json["variants"] = tables.variants.iter().map(variant).collect();
    json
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
