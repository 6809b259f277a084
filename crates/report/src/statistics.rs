//! The statistics of bare counts.

use std::cell::RefCell;
use std::collections::HashMap;

use kriegbench_stats::{Scores, Sprt};
use kriegbench_tournament::{Pairing, Results};
use serde::Serialize;

use crate::numbers::{self, count_of, or_missing};

/// Lines of text. `counts` are of pairs if there are five, and otherwise of games.
pub fn text(counts: &[u64], test: Option<&Sprt>) -> String {
    let scores = Scores::from_counts(counts);
    let unit = if counts.len() == 5 { "pair" } else { "game" };
    let score = scores.score();
    let nelo = or_missing(scores.nelo().map(|nelo| format!("{nelo:+.1}")));
    let mut lines = vec![
        count_of(counts.iter().sum(), unit),
        format!("Score           {} ({})", numbers::score(score), numbers::score_interval(score)),
        format!("Elo             {}", numbers::elo_with_interval(scores.elo())),
        format!("Normalised Elo  {nelo}"),
        format!("LOS             {}", or_missing(scores.interval_los().map(numbers::probability))),
    ];
    if let Some(test) = test {
        let SprtJson { llr, lower, upper, verdict } = SprtJson::new(test, counts);
        lines.push(format!("LLR             {llr:+.2} ({lower:.2}, {upper:.2}): {verdict}"));
    }
    lines.join("\n")
}

/// The same as one JSON object.
pub fn json(counts: &[u64], test: Option<&Sprt>) -> String {
    let scores = Scores::from_counts(counts);
    let score = scores.score();
    let elo = scores.elo();
    crate::json::to_pretty(&StatisticsJson {
        score: score.value,
        score_low: score.low,
        score_high: score.high,
        // Adding zero turns -0 into 0.
        elo: elo.value.map(|elo| elo + 0.0),
        elo_low: elo.low,
        elo_high: elo.high,
        los: scores.los(),
        nelo: scores.nelo(),
        sprt: test.map(|test| SprtJson::new(test, counts)),
    })
}

/// LOS as people read it. It takes many iterations, and most pairings of a large pool have the same
/// few counts.
#[derive(Default)]
pub(crate) struct LosCache {
    known: RefCell<HashMap<Vec<u64>, Option<f64>>>,
}

impl LosCache {
    pub(crate) fn of(&self, pairing: &Pairing) -> Option<f64> {
        let Results { losses, draws, wins } = pairing.results;
        let games = [losses, draws, wins];
        let counts = pairing.pentanomial.as_ref().map_or(&games[..], |pairs| pairs);
        let mut known = self.known.borrow_mut();
        if let Some(&los) = known.get(counts) {
            return los;
        }
        let los = Scores::from_counts(counts).interval_los();
        known.insert(counts.to_vec(), los);
        los
    }
}

#[derive(Serialize)]
struct StatisticsJson {
    score: Option<f64>,
    score_low: Option<f64>,
    score_high: Option<f64>,
    elo: Option<f64>,
    elo_low: Option<f64>,
    elo_high: Option<f64>,
    los: Option<f64>,
    nelo: Option<f64>,
    #[serde(flatten)]
    sprt: Option<SprtJson>,
}

#[derive(Serialize)]
struct SprtJson {
    llr: f64,
    lower: f64,
    upper: f64,
    verdict: &'static str,
}

impl SprtJson {
    fn new(test: &Sprt, counts: &[u64]) -> Self {
        let llr = test.llr(counts);
        let [lower, upper] = test.bounds();
        Self { llr, lower, upper, verdict: test.verdict(llr).word() }
    }
}
