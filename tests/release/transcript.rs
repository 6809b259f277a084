//! Commands that the release ran, with what it answered.

use super::{RELEASES, Release, read_fixture};
use crate::support::Sandbox;

pub(super) struct Recorded {
    pub(super) arguments: String,
    /// Empty where only the exit code was recorded.
    pub(super) stdout: String,
    pub(super) code: i32,
    release: Release,
}

/// Reads the fixture `name`: for each command `$ ARGUMENTS`, its output and `[exit N]`.
pub(super) fn read(release: Release, sandbox: &Sandbox, name: &str) -> Vec<Recorded> {
    let text = read_fixture(sandbox, &release.fixture(name));
    let mut transcript = Vec::new();
    let mut rest = text.as_str();
    while !rest.is_empty() {
        let (arguments, tail) = rest.strip_prefix("$ ").unwrap().split_once('\n').unwrap();
        let (stdout, tail) = tail.split_once("[exit ").unwrap();
        let (code, tail) = tail.split_once("]\n").unwrap();
        transcript.push(Recorded {
            arguments: arguments.to_owned(),
            stdout: stdout.to_owned(),
            code: code.parse().unwrap(),
            release,
        });
        rest = tail;
    }
    assert!(!transcript.is_empty(), "{name} is empty");
    transcript
}

impl Recorded {
    /// The same command, with a built-in engine's spec as it must now be to play as in `release`.
    pub(super) fn stating_revision(mut self, release: Release) -> Self {
        let stated = format!("--white cadet,engine_revision={} ", release.revision);
        self.arguments = self.arguments.replace("--white cadet ", &stated);
        self
    }

    /// Runs the command with this build, checks its exit code, and gives its output.
    pub(super) fn run(&self, sandbox: &Sandbox) -> String {
        sandbox.expect(self.code, &self.arguments).stdout
    }

    /// Runs the command, and checks its recorded output too.
    pub(super) fn check(&self, sandbox: &Sandbox) {
        let stdout = self.run(sandbox);
        if self.stdout.is_empty() {
            return;
        }
        if self.arguments.ends_with("--format csv") {
            // 0.1.0 made a relative `command` absolute, and its stored runs still have it so.
            let folder = sandbox.path("").canonicalize().unwrap();
            let absolute = format!("command={}/", folder.display());
            let [now, released] =
                [&stdout, &self.stdout].map(|table| table.replace(&absolute, "command=./"));
            self.check_table(&now, &released);
            return;
        }
        for (line, (now, released)) in (1..).zip(stdout.lines().zip(self.stdout.lines())) {
            assert_eq!(now, released, "{}: line {line}", self.arguments);
        }
        assert_eq!(stdout, self.stdout, "{}", self.arguments);
    }

    /// A table may gain columns after its old ones, and a spec may name its revision.
    fn check_table(&self, now: &str, released: &str) {
        let now = cells(now);
        let released = cells(released);
        assert_eq!(now.len(), released.len(), "{}: the number of rows", self.arguments);
        for (now, row) in now.iter().zip(&released) {
            assert!(now.len() >= row.len(), "{}: {now:?}", self.arguments);
            for ((now, then), column) in now.iter().zip(row).zip(&released[0]) {
                let is_figure = [now, then].iter().all(|cell| cell.parse::<f64>().is_ok());
                let is_kept = now == then
                    || (is_figure && is_corrected(self.release, &self.arguments, column));
                assert!(is_kept, "{}: {now} in {row:?}", self.arguments);
            }
        }
    }
}

/// Whether `release` gave too sure a figure under this `key`. Only its type is then held.
pub(super) fn is_corrected(release: Release, arguments: &str, key: &str) -> bool {
    if !release.has_corrections {
        return false;
    }
    // The intervals of few pairs missed too often, and `los` claimed more than they did.
    let bounded = key.strip_suffix("_low").or(key.strip_suffix("_high"));
    let is_of_few_pairs = key == "los"
        || matches!(bounded, Some("score" | "elo" | "gap" | "gain" | "won" | "white_advantage"));
    // The Elo at the stop of a sequential test was biased.
    let is_sequential = arguments.contains("gate") || arguments.contains("guard");
    // The weak priors of more than five engines added up, and drew their ratings together.
    let is_of_many_engines = arguments.contains("tuning");
    is_of_few_pairs
        || (is_sequential && matches!(key, "elo" | "gap"))
        || (is_of_many_engines && matches!(key, "elo" | "gap" | "white_advantage"))
}

fn cells(table: &str) -> Vec<Vec<String>> {
    let reader = csv::ReaderBuilder::new().has_headers(false).from_reader(table.as_bytes());
    reader.into_records().map(|row| row.unwrap().iter().map(without_revision).collect()).collect()
}

/// A release leaves its newest revision of the engine unsaid in a spec.
pub(super) fn without_revision(spec: &str) -> String {
    let mut spec = spec.to_owned();
    for stated in RELEASES.map(|release| format!("engine_revision={}", release.revision)) {
        spec = spec.replace(&format!(",{stated}"), "").replace(&format!("{stated},"), "");
    }
    spec
}
