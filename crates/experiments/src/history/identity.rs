//! Which engines of different runs are one version.
//!
//! Equal files are, and so are equal sources, such as a merge that was gated and the commit that landed.
//! Either can mislead: a launcher stays the same while its engine changes, and one commit can be built
//! in two ways. So each counts only where the runs show nothing against it.

use std::collections::{HashMap, HashSet};

use super::runs::Measurement;
use super::version::{Kind, Version};

/// Something that two engines can have in common.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Clue<'a> {
    Files(Kind<'a>, Option<u64>),
    Source(Kind<'a>, String),
    Both(Kind<'a>, Option<u64>, Option<String>),
}

impl<'a> Clue<'a> {
    fn files(version: &'a Version) -> Self {
        Self::Files(version.kind(), version.files)
    }

    fn source(version: &'a Version) -> Option<Self> {
        Some(Self::Source(version.kind(), version.source()?))
    }
}

/// The distinct versions in the order in which they come, and for each of `runs` the numbers of its
/// candidate and its baseline.
pub(super) fn identify(runs: &[Measurement]) -> (Vec<Version>, Vec<[usize; 2]>) {
    let misleading: HashSet<Clue<'_>> = launchers(runs).chain(varied_builds(runs)).collect();
    let sides: Vec<&Version> =
        runs.iter().flat_map(|run| [&run.baseline, &run.candidate]).collect();
    // Each side points to an earlier one that is the same version, or to itself.
    let mut earlier: Vec<usize> = (0..sides.len()).collect();
    let mut first_with = HashMap::new();
    for (index, side) in sides.iter().enumerate() {
        let both = Clue::Both(side.kind(), side.files, side.source());
        let clues = [both, Clue::files(side)].into_iter().chain(Clue::source(side));
        for clue in clues.filter(|clue| !misleading.contains(clue)) {
            let known = *first_with.entry(clue).or_insert(index);
            let [one, other] = [index, known].map(|side| first_of(&earlier, side));
            earlier[one.max(other)] = one.min(other);
        }
    }

    let mut versions: Vec<(u8, &Version)> = Vec::new();
    let mut numbers = Vec::new();
    for (index, &side) in sides.iter().enumerate() {
        // A version is named for the commit that landed, which is the one that became a baseline.
        let is_baseline = index % 2 == 0;
        let rank = match side.source() {
            None => 0,
            Some(_) if side.is_dirty() => 1,
            Some(_) => 2 + u8::from(is_baseline),
        };
        let first = first_of(&earlier, index);
        if first == index {
            versions.push((rank, side));
        }
        let number = if first == index { versions.len() - 1 } else { numbers[first] };
        numbers.push(number);
        if rank > versions[number].0 {
            versions[number] = (rank, side);
        }
    }
    let versions = versions.into_iter().map(|(_, version)| version.clone()).collect();
    (versions, numbers.chunks(2).map(|two| [two[1], two[0]]).collect())
}

fn first_of(earlier: &[usize], mut side: usize) -> usize {
    while earlier[side] != side {
        side = earlier[side];
    }
    side
}

/// The files that do not tell their version.
fn launchers(runs: &[Measurement]) -> impl Iterator<Item = Clue<'_>> {
    let mut launchers = Vec::new();
    let mut shown_alike = HashSet::new();
    let mut revisions = HashMap::new();
    let mut on_trial = HashMap::<Kind<'_>, (HashSet<_>, HashSet<_>)>::new();
    for run @ Measurement { candidate, baseline, .. } in runs {
        let files = Clue::files(candidate);
        if files == Clue::files(baseline) {
            if run.is_play_identical && candidate.files.is_some() {
                shown_alike.insert(files);
            } else {
                launchers.push(files);
            }
        }
        for version in [candidate, baseline] {
            if let Some(revision) = &version.revision
                && *revisions.entry(Clue::files(version)).or_insert(revision) != revision
            {
                launchers.push(Clue::files(version));
            }
        }
        let (files, sources) = on_trial.entry(candidate.kind()).or_default();
        files.insert(candidate.files);
        sources.extend(candidate.source().filter(|_| !candidate.is_dirty()));
    }
    // Commit after commit, they have never changed.
    for (kind, (files, sources)) in on_trial {
        if files.len() == 1 && sources.len() > 1 {
            let unchanged = files.into_iter().map(|files| Clue::Files(kind, files));
            launchers.extend(unchanged.filter(|clue| !shown_alike.contains(clue)));
        }
    }
    launchers.into_iter()
}

/// The sources that were on trial with different files, or against other files of their own.
fn varied_builds(runs: &[Measurement]) -> impl Iterator<Item = Clue<'_>> {
    let id = |version: &Version| version.commit.as_ref().map(|commit| commit.id.clone());
    let landed: HashMap<_, _> =
        runs.iter().map(|run| &run.baseline).map(|it| (Clue::source(it), id(it))).collect();
    let mut first_files = HashMap::new();
    runs.iter().filter_map(move |run| {
        let Measurement { candidate, baseline, .. } = run;
        let source = Clue::source(candidate)?;
        let is_varied =
            *first_files.entry(source.clone()).or_insert(candidate.files) != candidate.files;
        // Each job of a workflow builds the merge anew, and nobody edits that.
        let is_merge = candidate.revision.is_none()
            && landed.get(&Some(source.clone())).is_some_and(|landed| *landed != id(candidate));
        let has_own_baseline = run.is_of_one_source && candidate.kind() == baseline.kind();
        ((is_varied && !is_merge) || has_own_baseline).then_some(source)
    })
}
