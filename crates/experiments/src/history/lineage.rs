//! The versions of one engine in their order, each with its strength.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;

use chrono::{DateTime, Utc};
use kriegbench_game::Variant;
use kriegbench_stats::history::{Link, Strengths};
use kriegbench_stats::{Estimate, Verdict};
use serde_json::{Map, Value as Json};

use super::names::{Name, Names};
use super::runs::Measurement;
use super::version::Version;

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
    pub name: Name,
    pub settings: Map<String, Json>,
    /// That of its commit, or else of the first run that has it.
    pub date: Option<DateTime<Utc>>,
    /// The folders of the runs in which it was on trial.
    pub runs: Vec<PathBuf>,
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
    /// Whether it is another engine, which the versions were only held to.
    pub is_opponent: bool,
}

impl Lineage {
    /// Whether the newest version is weaker than one that is several back, and none since has failed.
    pub(crate) fn has_losses_that_added_up(&self) -> bool {
        let Some((since, _)) = self.versions.last().and_then(|newest| newest.loss) else {
            return false;
        };
        let later = &self.versions[since + 1..];
        !self.versions[since].is_opponent
            && later.len() > 1
            && !later.iter().any(|version| version.verdicts.contains(&Verdict::Fail))
    }
}

/// A run in which a version was on trial.
struct Trial<'a> {
    baseline: usize,
    run: &'a Measurement,
}

/// The versions, joined by the runs between them.
struct Graph<'a> {
    versions: &'a [Version],
    names: Names,
    /// These two are for each version.
    first_played: Vec<Option<DateTime<Utc>>>,
    trials: Vec<Vec<Trial<'a>>>,
    /// The baselines that had other settings than a version that was held to them.
    of_other_kinds: HashSet<usize>,
    strengths: Strengths,
}

/// Each of `runs` comes with the numbers of its two `versions`.
pub(super) fn lineages(versions: &[Version], runs: &[([usize; 2], &Measurement)]) -> Vec<Lineage> {
    let mut links = Vec::new();
    let mut trials: Vec<Vec<Trial<'_>>> = versions.iter().map(|_| Vec::new()).collect();
    let mut of_other_kinds = HashSet::new();
    let mut first_played = vec![None; versions.len()];
    for &([candidate, baseline], run) in runs {
        for version in [candidate, baseline] {
            first_played[version] = first_played[version].into_iter().chain(run.date).min();
        }
        links.push(Link { versions: [candidate, baseline], measure: run.measure });
        trials[candidate].push(Trial { baseline, run });
        if versions[baseline].kind() != versions[candidate].kind() {
            of_other_kinds.insert(baseline);
        }
    }
    let strengths = Strengths::fit(versions.len(), &links);
    let mut first_of_group = HashMap::new();
    let mut groups = BTreeMap::<usize, Vec<usize>>::new();
    for version in 0..versions.len() {
        let first = *first_of_group.entry(strengths.group_of(version)).or_insert(version);
        groups.entry(first).or_default().push(version);
    }
    let graph = Graph {
        versions,
        names: Names::new(versions),
        first_played,
        trials,
        of_other_kinds,
        strengths,
    };
    groups.into_values().map(|members| graph.lineage(&graph.in_order(members))).collect()
}

impl Graph<'_> {
    fn is_opponent(&self, version: usize) -> bool {
        self.versions[version].commit.is_none()
            && self.trials[version].is_empty()
            && self.of_other_kinds.contains(&version)
    }

    /// By the time of their commits. Where two have none to compare, a baseline is before its candidate.
    fn in_order(&self, mut members: Vec<usize>) -> Vec<usize> {
        let time = |version: usize| {
            self.versions[version].commit.as_ref().map(|commit| (commit.time, commit.depth))
        };
        members.sort_by_key(|&member| {
            let is_on_trial = !self.trials[member].is_empty();
            (is_on_trial && time(member).is_none(), time(member), is_on_trial)
        });
        let mut order = Vec::new();
        let mut met = HashSet::new();
        // Each is taken up twice: first to put its baselines above it, and then to be placed.
        let mut stack: Vec<(usize, bool)> = members.iter().rev().map(|&at| (at, false)).collect();
        while let Some((version, is_ready)) = stack.pop() {
            if is_ready {
                order.push(version);
            } else if met.insert(version) {
                stack.push((version, true));
                let baselines = self.trials[version].iter().map(|trial| trial.baseline);
                let is_later = |other| time(version).is_some() && time(other) > time(version);
                stack.extend(baselines.filter(|&at| !is_later(at)).map(|at| (at, false)));
            }
        }
        order
    }

    /// The one of the `earlier` versions or `opponents` that `version` is shown to be weaker than. A far
    /// stronger opponent must not hide a loss among the versions.
    fn loss(&self, version: usize, earlier: &[usize], opponents: &[usize]) -> Option<usize> {
        let comparisons = earlier.len() + opponents.len();
        let surest = |among| self.strengths.surest_loss(version, among, comparisons);
        let trials = &self.trials[version];
        let has_passed = |baseline| {
            trials
                .iter()
                .any(|it| it.baseline == baseline && it.run.measure.verdict == Verdict::Pass)
        };
        let failed = trials.iter().filter(|trial| trial.run.shows_loss).map(|trial| trial.baseline);
        let mut failed = failed.filter(|&baseline| baseline != version && !has_passed(baseline));
        surest(earlier).or_else(|| failed.next_back()).or_else(|| surest(opponents))
    }

    fn lineage(&self, members: &[usize]) -> Lineage {
        let mut rated = Vec::new();
        let [mut earlier, mut opponents] = [Vec::new(), Vec::new()];
        for (place, (&member, name)) in members.iter().zip(self.names.of(members)).enumerate() {
            let version = &self.versions[member];
            let lead = |other| self.strengths.lead(member, other);
            let loss = self.loss(member, &earlier, &opponents).and_then(|other| {
                Some((members[..place].iter().position(|&each| each == other)?, lead(other)))
            });
            let committed =
                version.commit.as_ref().and_then(|it| DateTime::from_timestamp(it.time, 0));
            let (commit, subject) = version.commit.clone().map(|it| (it.id, it.subject)).unzip();
            let origin = Estimate { value: Some(0.0), low: None, high: None };
            let runs = || self.trials[member].iter().map(|trial| trial.run);
            let is_opponent = self.is_opponent(member);
            rated.push(RatedVersion {
                name,
                settings: version.settings.clone(),
                date: committed.or(self.first_played[member]),
                runs: runs().map(|run| run.folder.clone()).collect(),
                commit,
                subject,
                elo: if place == 0 { origin } else { lead(members[0]) },
                change: earlier.last().or(opponents.last()).copied().map(lead).unwrap_or_default(),
                verdicts: runs().map(|run| run.measure.verdict).collect(),
                games: runs().map(|run| run.games).sum(),
                loss,
                is_opponent,
            });
            let group = if is_opponent { &mut opponents } else { &mut earlier };
            group.push(member);
        }
        let last_trial = members.iter().rev().find_map(|&member| self.trials[member].last());
        let newest = last_trial.map_or(&self.versions[members[0]], |trial| &trial.run.candidate);
        Lineage { engine: newest.engine.clone(), variant: newest.variant, versions: rated }
    }
}
