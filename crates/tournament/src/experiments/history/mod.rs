//! Strength by commit, from stored gates and guards. `docs/gating.md` tells how.

mod runs;
mod version;

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use kriegbench_stats::history::{Link, Strengths};
use kriegbench_stats::{Estimate, Verdict};

use self::runs::Measurement;
use self::version::Version;
use crate::error::Error;
use crate::game::Variant;

#[derive(Clone, Debug)]
pub struct History {
    /// The gates and guards that count.
    pub runs: usize,
    pub lineages: Vec<Lineage>,
    /// Why each other gate or guard does not.
    pub warnings: Vec<String>,
}

/// Versions that games connect.
#[derive(Clone, Debug)]
pub struct Lineage {
    /// The name of the engine that was last on trial.
    pub engine: String,
    pub variant: Variant,
    /// The oldest first. Elo is relative to that.
    pub versions: Vec<RatedVersion>,
}

#[derive(Clone, Debug)]
pub struct RatedVersion {
    /// Its `revision`, its short commit, or a digest of its files.
    pub label: String,
    pub commit: Option<String>,
    pub subject: Option<String>,
    pub elo: Estimate,
    /// Its lead over the version before it.
    pub change: Estimate,
    /// Those of the runs in which it was on trial.
    pub verdicts: Vec<Verdict>,
    pub games: u64,
    /// The earlier version that it is most surely weaker than, and its lead over that.
    pub loss: Option<(usize, Estimate)>,
}

impl Lineage {
    /// Whether the newest version is weaker than one that is several back, and none since has failed.
    pub fn has_losses_that_added_up(&self) -> bool {
        let Some((since, _)) = self.versions.last().and_then(|newest| newest.loss) else {
            return false;
        };
        let later = &self.versions[since + 1..];
        later.len() > 1 && !later.iter().any(|version| version.verdicts.contains(&Verdict::Fail))
    }
}

/// The history of the gates and guards in `folders`, or below them.
///
/// # Errors
/// If a folder cannot be read, or none has a gate or a guard that counts.
pub fn history(folders: &[PathBuf]) -> Result<History, Error> {
    let mut measurements = Vec::new();
    let mut warnings = Vec::new();
    for folder in runs::find(folders)? {
        match runs::measure(&folder) {
            Ok(None) => {}
            Ok(Some(Ok(measurement))) => measurements.push(measurement),
            Ok(Some(Err(reason))) => {
                warnings.push(format!("{} is left out: {reason}", folder.display()))
            }
            Err(error) => warnings.push(format!("a run is left out: {error}")),
        }
    }
    recognise_copies(&mut measurements);
    let (versions, links) = link(&mut measurements, &mut warnings);
    if measurements.is_empty() {
        let reason =
            ["there is no gate or guard to count here".to_owned()].into_iter().chain(warnings);
        let folder = folders.first().cloned().unwrap_or_default();
        return Err(Error::refused(&folder, reason.collect::<Vec<_>>().join("\n  ")));
    }
    let strengths = Strengths::fit(versions.len(), &links);
    let mut groups = BTreeMap::<usize, Vec<usize>>::new();
    for version in 0..versions.len() {
        groups.entry(strengths.origin_of(version)).or_default().push(version);
    }
    let field = Field { versions, links, measurements, strengths };
    let lineages = groups.into_values().map(|members| field.lineage(members)).collect();
    Ok(History { runs: field.measurements.len(), lineages, warnings })
}

/// A baseline with no commit of its own is the earlier candidate that had the same files.
fn recognise_copies(measurements: &mut [Measurement]) {
    let candidates: Vec<Version> =
        measurements.iter().map(|each| each.versions[0].clone()).collect();
    for Measurement { versions: [candidate, baseline], .. } in measurements {
        let is_original = |other: &&Version| {
            (other.files, &other.settings, other.variant)
                == (baseline.files, &baseline.settings, baseline.variant)
                && other.key() != candidate.key()
        };
        let mut originals = candidates.iter().filter(is_original);
        // Files that several commits have, such as a launcher, tell nothing.
        if baseline.commit.is_none()
            && baseline.files.is_some()
            && let Some(original) = originals.next()
            && originals.all(|other| other.key() == original.key())
        {
            *baseline = original.clone();
        }
    }
}

/// The distinct versions, and a link for each of `measurements`. Those that have the games of an
/// earlier one are dropped.
fn link(
    measurements: &mut Vec<Measurement>,
    warnings: &mut Vec<String>,
) -> (Vec<Version>, Vec<Link>) {
    let mut versions: Vec<Version> = Vec::new();
    let mut links = Vec::new();
    let mut played = HashSet::new();
    measurements.retain(|each| {
        let [baseline, candidate] = [&each.versions[1], &each.versions[0]].map(|version| {
            versions.iter().position(|known| known.key() == version.key()).unwrap_or_else(|| {
                versions.push(version.clone());
                versions.len() - 1
            })
        });
        let is_new = played.insert((candidate, baseline, each.seed));
        if is_new {
            links.push(Link {
                versions: [candidate, baseline],
                lead: each.lead,
                variance: each.variance,
            });
        } else {
            let folder = each.folder.display();
            warnings
                .push(format!("{folder} is left out: another run has its engines and its seed"));
        }
        is_new
    });
    (versions, links)
}

struct Field {
    versions: Vec<Version>,
    /// One for each measurement.
    links: Vec<Link>,
    measurements: Vec<Measurement>,
    strengths: Strengths,
}

impl Field {
    fn trials_of(&self, version: usize) -> impl Iterator<Item = &Measurement> {
        let runs = self.links.iter().zip(&self.measurements);
        runs.filter(move |(link, _)| link.versions[0] == version).map(|(_, run)| run)
    }

    /// A fixed opponent is no earlier version of the engine.
    fn is_fixed_opponent(&self, version: usize) -> bool {
        let held_to = self.links.iter().filter(|link| link.versions[1] == version);
        let mut candidates = held_to.map(|link| &self.versions[link.versions[0]]);
        let own = &self.versions[version];
        own.commit.is_none()
            && self.trials_of(version).next().is_none()
            && (own.files.is_none() || candidates.any(|other| other.settings != own.settings))
    }

    fn lineage(&self, mut members: Vec<usize>) -> Lineage {
        members.sort_by_key(|&member| {
            let commit = self.versions[member].commit.as_ref();
            let is_on_trial = self.trials_of(member).next().is_some();
            (commit.map(|commit| (commit.time, commit.depth)), is_on_trial)
        });
        let mut rated = Vec::new();
        let mut earlier = Vec::new();
        for &member in &members {
            let Version { label, commit, .. } = self.versions[member].clone();
            let lead = |other| self.strengths.lead(member, other);
            let loss = self.strengths.surest_loss(member, &earlier).and_then(|other| {
                Some((members.iter().position(|&each| each == other)?, lead(other)))
            });
            let (commit, subject) = commit.map(|commit| (commit.id, commit.subject)).unzip();
            let origin = Estimate { value: Some(0.0), low: None, high: None };
            rated.push(RatedVersion {
                label,
                commit,
                subject,
                elo: if rated.is_empty() { origin } else { lead(members[0]) },
                change: earlier.last().copied().map(lead).unwrap_or_default(),
                verdicts: self.trials_of(member).map(|run| run.verdict).collect(),
                games: self.trials_of(member).map(|run| run.games).sum(),
                loss,
            });
            if !self.is_fixed_opponent(member) {
                earlier.push(member);
            }
        }
        let newest = &self.versions[members[members.len() - 1]];
        Lineage { engine: newest.engine.clone(), variant: newest.variant, versions: rated }
    }
}
