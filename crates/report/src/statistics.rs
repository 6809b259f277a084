//! The statistics of bare counts.

use kriegbench_stats::{Scores, Sprt};
use serde_json::json;

use crate::figures::{self, NO_FIGURE, count_of};

/// Lines for people. `counts` are of pairs if there are five, and otherwise of games.
pub fn text(counts: &[u64], test: Option<&Sprt>) -> String {
    let scores = Scores::from_counts(counts);
    let ([score, interval], none) = (figures::score(scores.score()), || NO_FIGURE.to_owned());
    let mut lines = vec![
        count_of(counts.iter().sum(), if counts.len() == 5 { "pair" } else { "game" }),
        format!("Score           {score} ({interval})"),
        format!("Elo             {}", figures::elo_inline(scores.elo())),
        format!(
            "Normalised Elo  {}",
            scores.nelo().map_or_else(none, |nelo| format!("{nelo:+.1}"))
        ),
        format!("LOS             {}", scores.los().map_or_else(none, figures::chance)),
    ];
    lines.extend(test.map(|test| {
        let (llr, [lower, upper]) = (test.llr(counts), test.bounds());
        format!("LLR             {llr:+.2} ({lower:.2}, {upper:.2}): {}", test.verdict(llr).word())
    }));
    lines.join("\n")
}

/// The same as one JSON object.
pub fn json(counts: &[u64], test: Option<&Sprt>) -> String {
    let scores = Scores::from_counts(counts);
    let (score, elo) = (scores.score(), scores.elo());
    let mut json = json!({
        "score": score.value,
        "score_low": score.low,
        "score_high": score.high,
        "elo": elo.value.map(|elo| elo + 0.0),
        "elo_low": elo.low,
        "elo_high": elo.high,
        "los": scores.los(),
        "nelo": scores.nelo(),
    });
    if let Some(test) = test {
        let (llr, [lower, upper]) = (test.llr(counts), test.bounds());
        (json["llr"], json["lower"], json["upper"]) = (json!(llr), json!(lower), json!(upper));
        json["verdict"] = test.verdict(llr).word().into();
    }
    format!("{json:#}")
}
