//! The statistics of bare counts.

use kriegbench_stats::{Lead, Scores, Sprt, Verdict};
use serde_json::json;

use crate::numbers::{self, count_of, or_missing};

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
        let [lower, upper] = test.bounds_after(counts);
        let (llr, verdict) = (test.llr(counts), test.judge(counts).word());
        lines.push(format!("LLR             {llr:+.2} ({lower:.2}, {upper:.2}): {verdict}"));
    }
    lines.join("\n")
}

/// The same as one JSON object.
pub fn json(counts: &[u64], test: Option<&Sprt>) -> String {
    let scores = Scores::from_counts(counts);
    let Lead { score, elo, los, .. } = lead(counts, test);
    let mut figures = json!({
        "score": score.value,
        "score_low": score.low,
        "score_high": score.high,
        // Adding zero turns -0 into 0.
        "elo": elo.value.map(|elo| elo + 0.0),
        "elo_low": elo.low,
        "elo_high": elo.high,
        "los": los,
        "nelo": scores.nelo(),
    });
    if let Some(test) = test {
        let [lower, upper] = test.bounds_after(counts);
        figures["llr"] = test.llr(counts).into();
        figures["lower"] = lower.into();
        figures["upper"] = upper.into();
        figures["verdict"] = test.judge(counts).word().into();
    }
    format!("{figures:#}")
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
