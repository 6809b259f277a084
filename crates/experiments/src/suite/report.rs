//! The results of a suite of cases.

use std::io::{self, Write};

use kriegbench_report::document::{Block, DocumentFormat, Table, prose};
use kriegbench_report::json::round_ratio;
use kriegbench_report::junit::{self, TestCase};
use kriegbench_report::numbers::{self, count, count_of, percent};
use kriegbench_stats::Verdict;
use maud::html;
use serde_json::{Value, json};

use crate::suite::{CaseResult, Suite};

/// The attempts that a row names.
const LISTED_ATTEMPTS: usize = 3;

/// Writes the table of the cases.
pub fn write(
    suite: &Suite,
    results: &[CaseResult],
    format: DocumentFormat,
    out: &mut dyn Write,
) -> io::Result<()> {
    let blocks = [
        Block::Title(title(suite)),
        Block::Table(table(suite, results)),
        Block::Paragraph(conclusion(results)),
    ];
    let page = || {
        let body = html! {
            h1 { (title(suite)) }
            section.answer { p.lead { (prose(&conclusion(results))) } }
            (table(suite, results).to_html())
        };
        Ok(kriegbench_report::html::page(&title(suite), &body))
    };
    format.write(&blocks, || json(suite, results), page, out)
}

/// A JUnit file with a test case for each case.
pub fn junit(suite: &Suite, results: &[CaseResult]) -> String {
    let test_case = |result: &CaseResult| TestCase {
        name: result.name.clone(),
        verdict: Some(verdict(result.passes)),
        message: format!(
            "{} of the attempts were good ({}), and {} must be",
            numbers::score(result.share),
            numbers::score_interval(result.share),
            percent(result.min_share)
        ),
        output: commonest(suite, result, usize::MAX),
    };
    junit::file("suite", &suite.name, &results.iter().map(test_case).collect::<Vec<_>>())
}

pub fn title(suite: &Suite) -> String {
    let seeds = count_of(suite.seeds, "seed");
    format!("{}: {} on {seeds} a case, from seed {}", suite.name, suite.engine.name, suite.seed)
}

fn verdict(passes: bool) -> Verdict {
    if passes { Verdict::Pass } else { Verdict::Fail }
}

fn conclusion(results: &[CaseResult]) -> String {
    let passed = results.iter().filter(|result| result.passes).count() as u64;
    let mut text =
        format!("{} of {} passed.", count(passed), count_of(results.len() as u64, "case"));
    let is_close = |result: &&CaseResult| {
        result.share.low < Some(result.min_share) && result.share.high > Some(result.min_share)
    };
    if let close @ 1.. = results.iter().filter(is_close).count() {
        text += &format!(
            " With other seeds, {} could go the other way; --seeds gives more.",
            count_of(close as u64, "case")
        );
    }
    text
}

fn commonest(suite: &Suite, result: &CaseResult, most: usize) -> String {
    let mut parts = Vec::new();
    for each in result.attempts.iter().take(most) {
        let share = percent(each.count as f64 / suite.seeds as f64);
        parts.push(format!("{} {share}{}", each.attempt, if each.is_good { "" } else { " (bad)" }));
    }
    parts.join(", ")
}

fn table<'a>(suite: &'a Suite, results: &'a [CaseResult]) -> Table<'a> {
    Table::of(results)
        .name("Case", |result| &result.name)
        .name("Verdict", |result| verdict(result.passes).word())
        .name("Commonest attempts", |result| commonest(suite, result, LISTED_ATTEMPTS))
        .number("Good", |result| numbers::score(result.share))
        .number("95% interval", |result| numbers::score_interval(result.share))
        .number("Needed", |result| percent(result.min_share))
        .build()
        .in_full()
}

fn json(suite: &Suite, results: &[CaseResult]) -> Value {
    let of_case = |result: &CaseResult| {
        let attempts = result.attempts.iter().map(
            |each| json!({ "attempt": each.attempt, "count": each.count, "good": each.is_good }),
        );
        json!({
            "name": result.name,
            "verdict": verdict(result.passes).word(),
            "share": result.share.value.map(round_ratio),
            "share_low": result.share.low.map(round_ratio),
            "share_high": result.share.high.map(round_ratio),
            "min_share": result.min_share,
            "attempts": attempts.collect::<Value>(),
        })
    };
    json!({
        "verdict": verdict(results.iter().all(|result| result.passes)).word(),
        "engine": suite.engine.name,
        "seed": suite.seed.to_string(),
        "seeds": suite.seeds,
        "cases": results.iter().map(of_case).collect::<Value>(),
    })
}
