//! The statistics of bare counts.

use kriegbench_stats::{Lead, Scores, Sprt, Verdict};
use serde::Serialize;

use crate::numbers;
use crate::numbers::{count_of, or_missing};

/// Lines of text. `counts` are of pairs if there are five, and otherwise of games.
pub fn text(counts: &[u64], test: Option<&Sprt>) -> String {
    let scores = Scores::from_counts(counts);
    let unit = if counts.len() == 5 { "pair" } else { "game" };
    let Lead { score, elo, los, .. } = lead(counts, test);
    let nelo = or_missing(scores.nelo().map(|nelo| format!("{nelo:+.1}")));
    let mut lines = vec![
        count_of(counts.iter().sum(), unit),
        format!("Score           {} ({})", numbers::score(score), numbers::score_interval(score)),
        format!("Elo             {}", numbers::elo_with_interval(elo)),
        format!("Normalised Elo  {nelo}"),
        format!("LOS             {}", or_missing(los.map(numbers::probability))),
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
    let Lead { score, elo, los, .. } = lead(counts, test);
    crate::json::to_pretty(&StatisticsJson {
        score: score.value,
        score_low: score.low,
        score_high: score.high,
        // Adding zero turns -0 into 0.
        elo: elo.value.map(|elo| elo + 0.0),
        elo_low: elo.low,
        elo_high: elo.high,
        los,
        nelo: scores.nelo(),
        sprt: test.map(|test| SprtJson::new(test, counts)),
    })
}

/// The lead as a gate gives it, if `test` can have stopped at these counts. Otherwise they are a sample.
fn lead(counts: &[u64], test: Option<&Sprt>) -> Lead {
    let has_stopped = |test: &&Sprt| {
        let was_open = |last: usize| {
            let mut before = counts.to_vec();
            before[last] -= 1;
            test.judge(&before) == Verdict::Undecided
        };
        test.judge(counts) != Verdict::Undecided
            && (0..counts.len()).any(|last| counts[last] > 0 && was_open(last))
    };
    match test.filter(has_stopped) {
        Some(test) => Lead::of_test(test, counts),
        None => Lead::of_sample(&Scores::from_counts(counts)),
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
        let [lower, upper] = test.bounds_after(counts);
        Self { llr, lower, upper, verdict: test.judge(counts).word() }
    }
}
