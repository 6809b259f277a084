//! An explanation as JSON.

use kriegbench_report::Example;
use kriegbench_report::json::round;
use kriegbench_tournament::Run;
use kriegbench_tournament::analysis::departures::Departures;
use serde_json::{Value, json};

use super::text::phase_name;
use crate::departures::summary;
use crate::explain::result::{Comparison, Explanation};

/// Enough for the Brier score, which is the finest figure.
const DECIMALS: i32 = 6;

fn rounded(figure: Option<f64>) -> Option<f64> {
    figure.map(|figure| round(figure, DECIMALS))
}

pub(super) fn whole(explanation: &Explanation, run: &Run) -> Value {
    let material = explanation.material.iter().enumerate().map(|(ply, [first, second])| {
        json!({
            "ply": ply,
            "first": rounded(first.value),
            "first_low": rounded(first.low),
            "first_high": rounded(first.high),
            "second": rounded(second.value),
            "second_low": rounded(second.low),
            "second_high": rounded(second.high),
        })
    });
    let departures = &explanation.departures;
    json!({
        "causes": summary::causes_json(departures),
        "departures": summary::leading_json(departures, run),
        "findings": findings(explanation),
        "engine": explanation.engines[0],
        "against": explanation.engines[1],
        "variant": explanation.variant.name(),
        "games": explanation.games,
        "departure": (departures.games > 0).then(|| departure(departures)),
        "measures": explanation.comparisons.iter().map(comparison).collect::<Value>(),
        "material": material.collect::<Value>(),
    })
}

pub(crate) fn findings(explanation: &Explanation) -> Vec<Value> {
    explanation.findings.iter().map(comparison).collect()
}

fn comparison(comparison: &Comparison) -> Value {
    json!({
        "measure": comparison.measure,
        "phase": phase_name(comparison),
        "first": round(comparison.values[0], DECIMALS),
        "second": round(comparison.values[1], DECIMALS),
        "low": rounded(comparison.difference.low),
        "high": rounded(comparison.difference.high),
        "standard_errors": round(comparison.z_score, 2),
        "survives": comparison.is_significant,
        "examples": comparison.examples.iter().map(example).collect::<Value>(),
    })
}

fn example(example: &Example) -> Value {
    let Example { game, ply, note, .. } = example;
    let engine = game.name(game.record.side_of_ply(*ply));
    json!({ "game": game.id(), "ply": ply, "engine": engine, "note": note })
}

/// How often the two had the same start, and where they parted.
fn departure(departures: &Departures) -> Value {
    let Departures { games, plies, earliest, .. } = departures;
    let quartiles = || [1, 2, 3].map(|quarter| plies[(plies.len() - 1) * quarter / 4]);
    let quartiles = (!plies.is_empty()).then(quartiles);
    let examples = earliest.iter().take(1).flat_map(|first| {
        first.games.iter().map(|game| json!({ "game": game.id(), "ply": first.ply }))
    });
    json!({
        "starts": games,
        "identical": games - plies.len() as u64,
        "ply": quartiles.map(|[_, median, _]| median),
        "quartiles": quartiles,
        "examples": examples.collect::<Value>(),
    })
}
