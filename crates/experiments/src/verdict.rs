//! How the tests show their verdict, or the error that left them without one.

use kriegbench_report::document::Block;
use kriegbench_stats::Verdict;

pub(crate) fn heading(test: &str, verdict: Verdict, error: Option<&str>) -> Block<'static> {
    let word = if error.is_some() { "broken" } else { verdict.word() };
    Block::Heading(format!("{test}: {word}"))
}

/// The sentence that stands in the place of a verdict on `subject`.
pub(crate) fn broken(subject: &str, error: &str) -> String {
    let cause = error.lines().next().unwrap_or_default();
    format!("BROKEN: {subject} has no verdict: {cause}")
}

/// What is known of an error besides its first line, such as an engine's last words.
pub(crate) fn details(error: Option<&str>) -> Option<String> {
    let (_, details) = error?.split_once('\n')?;
    Some(details.to_owned())
}
