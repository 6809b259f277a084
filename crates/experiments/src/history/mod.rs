//! Strength by commit, from stored gates and guards.
//!
//! Each gate is one measured lead, and a guard measures the mean of its levels against their stored
//! ratings. A version is called weaker than an earlier one if that survives Bonferroni's correction
//! for the number of earlier ones, or if it failed a gate against that one whose `elo1` is 0 or less.

mod identity;
mod lineage;
mod names;
pub mod report;
mod runs;
mod version;

use std::collections::HashMap;
use std::path::PathBuf;

use kriegbench_game::Error;
use kriegbench_tournament::older;

pub use self::lineage::{Lineage, RatedVersion};
use self::runs::Measurement;

#[derive(Clone, Debug)]
pub struct History {
    /// The gates and guards that count.
    pub runs: usize,
    pub lineages: Vec<Lineage>,
    /// Why each other gate or guard does not, and what is amiss with any.
    pub warnings: Vec<String>,
}

/// The history of the gates and guards in `folders`, or below them.
pub fn history(folders: &[PathBuf]) -> Result<History, Error> {
    let mut measurements = Vec::new();
    let mut warnings = Vec::new();
    for folder in runs::find(folders)? {
        match runs::measure(&folder, &mut warnings) {
            Ok(measured) => measurements.extend(measured),
            Err(error) => warnings.push(format!("a run is left out: {error}")),
        }
    }
    if measurements.is_empty() {
        let reason =
            ["there is no gate or guard to count here".to_owned()].into_iter().chain(warnings);
        let folder = folders.first().cloned().unwrap_or_default();
        return Err(Error::refused(&folder, reason.collect::<Vec<_>>().join("\n  ")));
    }
    let sides = measurements.iter_mut().flat_map(|run| [&mut run.candidate, &mut run.baseline]);
    older::run::fill_in_trees(sides.filter_map(|side| side.commit.as_mut()).collect());
    let (versions, numbers) = identity::identify(&measurements);
    let runs = without_copies(numbers.into_iter().zip(&measurements).collect(), &mut warnings);
    Ok(History { runs: runs.len(), lineages: lineage::lineages(&versions, &runs), warnings })
}

/// Runs of the same two versions with one seed have the same games, so only the longest counts.
fn without_copies<'a>(
    mut runs: Vec<([usize; 2], &'a Measurement)>,
    warnings: &mut Vec<String>,
) -> Vec<([usize; 2], &'a Measurement)> {
    let key =
        |[one, other]: [usize; 2], run: &Measurement| (one.min(other), one.max(other), run.seed);
    let mut longest = HashMap::new();
    for &(versions, run) in &runs {
        let known = longest.entry(key(versions, run)).or_insert(run);
        if run.games > known.games {
            *known = run;
        }
    }
    runs.retain(|&(versions, run)| {
        let kept = &longest[&key(versions, run)].folder;
        if *kept != run.folder {
            let [folder, kept] = [&run.folder, kept].map(|folder| folder.display());
            warnings.push(format!("{folder} is left out: {kept} has its engines and its seed"));
        }
        *kept == run.folder
    });
    runs
}
