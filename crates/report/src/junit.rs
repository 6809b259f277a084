//! JUnit XML, for the commands that judge.

use kriegbench_stats::Verdict;
use maud::html;

/// One thing that was judged.
pub struct TestCase {
    pub name: String,
    /// `None` if something broke. One that is undecided is skipped.
    pub verdict: Option<Verdict>,
    /// The result in a sentence.
    pub message: String,
    /// All that there is to say.
    pub output: String,
}

/// A file with one suite, of the cases that `command` judged.
pub fn file(command: &str, suite: &str, cases: &[TestCase]) -> String {
    let having = |verdict| cases.iter().filter(|case| case.verdict == verdict).count();
    let xml = html! {
        testsuites {
            testsuite name=(suite) tests=(cases.len()) failures=(having(Some(Verdict::Fail)))
                errors=(having(None)) skipped=(having(Some(Verdict::Undecided))) {
                @for TestCase { name, verdict, message, output } in cases {
                    testcase classname={ "kriegbench." (command) } name=(name) {
                        @match verdict {
                            Some(Verdict::Pass) => {},
                            Some(Verdict::Fail) => failure message=(message) { (output) },
                            Some(Verdict::Undecided) => skipped message=(message) {},
                            None => error message=(message) { (output) },
                        }
                        system-out { (output) }
                    }
                }
            }
        }
    };
    // An engine's last words may hold characters that XML forbids.
    let is_forbidden = |mark: char| {
        (mark.is_control() && mark != '\n' && mark != '\t') || "\u{fffe}\u{ffff}".contains(mark)
    };
    let xml = xml.into_string().replace(is_forbidden, " ");
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{xml}\n")
}

/// The file of a `command` that ended with no verdict, for this `reason`.
pub fn error(command: &str, suite: &str, reason: &str) -> String {
    let case = TestCase {
        name: command.to_owned(),
        verdict: None,
        message: reason.lines().next().unwrap_or_default().to_owned(),
        output: reason.to_owned(),
    };
    file(command, suite, &[case])
}
