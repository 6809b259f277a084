//! The gates and guards in some folders, each as a measured lead of one version over another.

use std::fs;
use std::path::{Path, PathBuf};

use kriegbench_stats::history::lead_of_test;
use kriegbench_stats::{Estimate, Scores, Verdict};
use walkdir::WalkDir;

use super::version::Version;
use crate::error::Error;
use crate::experiments::gate::{self, Gate};
use crate::experiments::guard::{self, Guard};
use crate::store::{Run, folder};

/// How far below a given folder runs are looked for.
const MAX_DEPTH: usize = 4;
const MAX_RUNS: usize = 2000;
/// The variance of the lead between two engines that play the same games.
const LEAST_VARIANCE: f64 = 0.01;

pub(super) struct Measurement {
    pub(super) folder: PathBuf,
    pub(super) seed: u64,
    /// What was on trial, and what it was held to.
    pub(super) versions: [Version; 2],
    pub(super) lead: f64,
    pub(super) variance: f64,
    pub(super) verdict: Verdict,
    pub(super) games: u64,
}

/// The runs in `folders` or below them, each once. Numbers in names count as numbers.
pub(super) fn find(folders: &[PathBuf]) -> Result<Vec<PathBuf>, Error> {
    let mut runs: Vec<PathBuf> = Vec::new();
    let mut seen = Vec::new();
    for given in folders {
        if !given.is_dir() {
            return Err(Error::refused(given, "there is no such folder"));
        }
        let by_length = |entry: &walkdir::DirEntry| {
            let name = entry.file_name().to_string_lossy();
            let stem = name.trim_end_matches(|mark: char| mark.is_ascii_digit()).to_owned();
            (stem, name.len(), name.into_owned())
        };
        let mut walk = WalkDir::new(given).max_depth(MAX_DEPTH).sort_by_key(by_length).into_iter();
        while let Some(entry) = walk.next() {
            let path = entry.map_err(|error| Error::refused(given, error.to_string()))?.into_path();
            if !path.join(folder::MANIFEST).is_file() || !path.join(folder::JOURNAL).is_file() {
                continue;
            }
            if !path.is_symlink() {
                walk.skip_current_dir();
            }
            let real = fs::canonicalize(&path).map_err(Error::io("read", &path))?;
            if !seen.contains(&real) {
                seen.push(real);
                runs.push(path);
            }
            if runs.len() > MAX_RUNS {
                return Err(Error::refused(
                    given,
                    format!("a history has a limit of {MAX_RUNS} runs"),
                ));
            }
        }
    }
    Ok(runs)
}

/// What the run in `folder` measured, if it is a gate or a guard. The inner error says why such a run
/// does not count.
pub(super) fn measure(folder: &Path) -> Result<Option<Result<Measurement, String>>, Error> {
    let run = Run::open(folder)?;
    Ok(match gate::standing(&run)? {
        Some(gate) => Some(of_gate(&run, &gate)),
        None => guard::standing(&run)?.map(|guard| of_guard(&run, &guard)),
    })
}

fn of_gate(run: &Run, gate: &Gate) -> Result<Measurement, String> {
    if gate.error.is_some() {
        return Err("the gate broke".to_owned());
    }
    let mut lead = lead_of_test(&gate.sprt, gate.pentanomial);
    if gate.is_play_identical {
        lead = Estimate::normal(0.0, LEAST_VARIANCE);
    } else if gate.pairs > 0 && lead.value.is_none() {
        // A drawn pair makes a sweep's lead finite.
        let mut counts = gate.pentanomial;
        counts[2] += 1;
        lead = Scores::from_counts(&counts).elo();
    }
    let [candidate, mut baseline] =
        gate.engines().map(|engine| Version::of(run, &run.config().engines[engine]));
    // A copy that is kept beside the candidate is not of the commit that their folder is at.
    if baseline.files.is_none() || baseline.label == candidate.label {
        let is_same_code = baseline.files.is_some() && baseline.files == candidate.files;
        if is_same_code && baseline.settings == candidate.settings {
            return Err("both of its engines are the same version".to_owned());
        }
        baseline = baseline.without_commit();
    }
    measurement(run, [candidate, baseline], lead, gate.verdict, gate.pairs)
}

/// A guard measures its levels together, against the ratings at which they were put.
fn of_guard(run: &Run, guard: &Guard) -> Result<Measurement, String> {
    let config = run.config();
    let first = guard.levels.first().and_then(|level| config.engine_index(&level.name));
    let (Some(first), None) = (first, &guard.error) else {
        return Err("the guard broke".to_owned());
    };
    let targets: Vec<_> = guard.levels.iter().map(|level| (&level.name, level.target)).collect();
    let levels = Version {
        engine: "the levels".to_owned(),
        settings: format!("{targets:?}"),
        ..Version::of(run, &config.engines[first])
    };
    let stored = Version {
        label: "their stored ratings".to_owned(),
        commit: None,
        files: None,
        ..levels.clone()
    };
    measurement(run, [levels, stored], guard.mean_shift, guard.verdict, guard.pairs)
}

fn measurement(
    run: &Run,
    versions: [Version; 2],
    lead: Estimate,
    verdict: Verdict,
    pairs: u64,
) -> Result<Measurement, String> {
    let (lead, variance) = lead.value.zip(lead.variance()).ok_or("it has too few games")?;
    Ok(Measurement {
        folder: run.folder.clone(),
        seed: run.config().seed,
        versions,
        lead,
        variance: variance.max(LEAST_VARIANCE),
        verdict,
        games: 2 * pairs,
    })
}
