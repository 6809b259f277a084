//! The gates and guards in some folders, each as a measured lead of one version over another.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use chrono::{DateTime, Utc};
use kriegbench_game::Error;
use kriegbench_stats::Verdict;
use kriegbench_stats::history::Measure;
use kriegbench_tournament::Run;
use kriegbench_tournament::store::{Commit, folder};
use walkdir::WalkDir;

use super::version::Version;
use crate::gate::{self, Gate};
use crate::guard::{self, Guard};

/// How far below a given folder runs are looked for.
const MAX_DEPTH: usize = 4;
const MAX_RUNS: usize = 2000;

pub(super) struct Measurement {
    pub(super) folder: PathBuf,
    /// When its last game was stored, as far as its files tell.
    pub(super) date: Option<DateTime<Utc>>,
    pub(super) seed: u64,
    /// What was on trial.
    pub(super) candidate: Version,
    /// What it was held to.
    pub(super) baseline: Version,
    pub(super) measure: Measure,
    pub(super) games: u64,
    /// Whether the verdict is that the candidate is the weaker.
    pub(super) shows_loss: bool,
    pub(super) is_play_identical: bool,
    /// Whether the two differ, though they have one commit or one revision.
    pub(super) is_of_one_source: bool,
}

/// The runs in `folders` or below them, each once. Numbers in names count as numbers.
pub(super) fn find(folders: &[PathBuf]) -> Result<Vec<PathBuf>, Error> {
    let mut runs: Vec<PathBuf> = Vec::new();
    let mut seen = HashSet::new();
    for given in folders {
        if !given.is_dir() {
            return Err(Error::refused(given, "there is no such folder"));
        }
        let natural_order = |entry: &walkdir::DirEntry| {
            let name = entry.file_name().to_string_lossy();
            let stem = name.trim_end_matches(|mark: char| mark.is_ascii_digit()).to_owned();
            (stem, name.len(), name.into_owned())
        };
        let mut walk =
            WalkDir::new(given).max_depth(MAX_DEPTH).sort_by_key(natural_order).into_iter();
        while let Some(entry) = walk.next() {
            let path = entry.map_err(|error| Error::refused(given, error.to_string()))?.into_path();
            if !folder::holds_run(&path) {
                continue;
            }
            if !path.is_symlink() {
                walk.skip_current_dir();
            }
            let real = fs::canonicalize(&path).map_err(Error::io("read", &path))?;
            if seen.insert(real) {
                runs.push(path);
            }
            if runs.len() > MAX_RUNS {
                let reason = format!("a history has a limit of {MAX_RUNS} runs");
                return Err(Error::refused(given, reason));
            }
        }
    }
    Ok(runs)
}

/// What the run in `folder` measured, if it is a gate or a guard that counts. All that is amiss with
/// such a run goes to `warnings`.
pub(super) fn measure(
    folder: &Path,
    warnings: &mut Vec<String>,
) -> Result<Option<Measurement>, Error> {
    let run = Run::open(folder)?;
    let measured = match gate::read_if_gate(&run)? {
        Some(gate) => Some(of_gate(&run, &gate)),
        None => guard::read_if_guard(&run)?.map(|guard| of_guard(&run, &guard)),
    };
    let Some(measured) = measured else { return Ok(None) };
    let folder = folder.display();
    warnings.extend(flaws(&run).into_iter().map(|flaw| format!("in {folder}, {flaw}")));
    if let Err(reason) = &measured {
        warnings.push(format!("{folder} is left out: {reason}"));
    }
    Ok(measured.ok())
}

fn flaws(run: &Run) -> Vec<String> {
    let refusals = run.manifest.warnings.iter().filter(|it| it.starts_with(Commit::REFUSAL));
    let mut flaws: Vec<String> = refusals.cloned().collect();
    if let damaged @ 1.. = run.journal.damaged_lines() {
        flaws.push(format!(
            "lines of the journal are damaged: {damaged}. No game counts after one that is missing"
        ));
    }
    if let forfeits @ 1.. = run.journal.forfeits.len() {
        flaws.push(format!("games were forfeited by an engine's fault: {forfeits}"));
    }
    flaws
}

fn of_gate(run: &Run, gate: &Gate) -> Result<Measurement, String> {
    if gate.error.is_some() {
        return Err("the gate broke".to_owned());
    }
    let [candidate, mut baseline] =
        gate.engines().map(|engine| Version::of(run, &run.config().engines[engine]));
    let is_of_one_source = (&baseline.revision, &baseline.commit)
        == (&candidate.revision, &candidate.commit)
        && (baseline.files, baseline.kind()) != (candidate.files, candidate.kind());
    // A copy that is kept beside the candidate is not of the commit that their folder is at.
    if is_of_one_source || baseline.files.is_none() {
        (baseline.revision, baseline.commit) = (None, None);
    }
    let measure = Measure::of_test(&gate.test.sprt, gate.pentanomial());
    Ok(Measurement {
        shows_loss: gate.verdict == Verdict::Fail && gate.test.sprt.elos()[1] <= 0.0,
        is_play_identical: gate.is_play_identical,
        is_of_one_source,
        ..measurement(run, [candidate, baseline], measure, gate.pairs)?
    })
}

/// A guard measures its levels together, against the ratings at which they were put.
fn of_guard(run: &Run, guard: &Guard) -> Result<Measurement, String> {
    let config = run.config();
    let first = guard.levels.first().and_then(|level| config.engine_index(&level.name));
    let (Some(first), None) = (first, &guard.error) else {
        return Err("the guard broke".to_owned());
    };
    let targets = guard.levels.iter().map(|level| (level.name.clone(), level.target.into()));
    let levels = Version {
        engine: "the levels".to_owned(),
        settings: targets.collect(),
        ..Version::of(run, &config.engines[first])
    };
    let stored = Version {
        engine: "their stored ratings".to_owned(),
        files: None,
        commit: None,
        revision: None,
        ..levels.clone()
    };
    let measure = Measure::of_estimate(guard.mean_shift, guard.verdict);
    measurement(run, [levels, stored], measure, guard.pairs)
}

fn measurement(
    run: &Run,
    [candidate, baseline]: [Version; 2],
    measure: Option<Measure>,
    pairs: u64,
) -> Result<Measurement, String> {
    let journal = fs::metadata(run.folder.join(folder::JOURNAL));
    Ok(Measurement {
        folder: run.folder.clone(),
        date: journal.and_then(|file| file.modified()).ok().map(DateTime::from),
        seed: run.config().seed,
        candidate,
        baseline,
        measure: measure.ok_or("it has too few games")?,
        games: 2 * pairs,
        shows_loss: false,
        is_play_identical: false,
        is_of_one_source: false,
    })
}
