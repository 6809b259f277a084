//! An explanation as JSON.

use kriegbench_report::json::round;
use serde_json::{Value, json};

use super::text::phase_name;
use crate::explain::result::{Comparison, Departure, Example, Explanation};

/// Enough for the Brier score, which is the finest figure.
const DECIMALS: i32 = 6;

fn rounded(figure: Option<f64>) -> Option<f64> {
    figure.map(|figure| round(figure, DECIMALS))
}

pub(super) fn whole(explanation: &Explanation) -> Value {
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
    json!({
        "findings": findings(explanation),
        "engine": explanation.engines[0],
        "against": explanation.engines[1],
        "variant": explanation.variant.name(),
        "games": explanation.games,
        "departure": explanation.departure.as_ref().map(departure),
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
    json!({ "game": example.game, "ply": example.ply })
}

fn departure(departure: &Departure) -> Value {
    json!({
        "starts": departure.starts,
        "identical": departure.identical,
        "ply": departure.quartiles.map(|[_, median, _]| median),
        "quartiles": departure.quartiles,
        "examples": departure.earliest.iter().flatten().map(example).collect::<Value>(),
    })
}
