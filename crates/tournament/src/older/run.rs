//! What the runs of releases before 0.2.0 did not record.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use kriegbench_game::Order;

use crate::store::engine_files::is_own;
use crate::store::{Commit, Manifest, folder, inputs, nearby};

/// Their outputs that a user may have edited. All others were made anew each time.
pub(super) const RESULTS: [&str; 3] = ["summary.md", "levels.toml", "tuned.toml"];
const MATCH_FILES: [&str; 2] = ["match.json", "pgnout.json"];

/// The record of what kriegbench wrote into `folder`, which has none.
pub(crate) fn written(folder: &Path) -> BTreeMap<String, Vec<String>> {
    let mut written = BTreeMap::new();
    let names = folder::REPORTS.into_iter().chain(RESULTS).chain(MATCH_FILES);
    for name in names.filter(|name| folder::holds_run(folder) && folder.join(name).is_file()) {
        let digest = inputs::digest_file(&folder.join(name)).ok();
        let digest = digest.filter(|_| !RESULTS.contains(&name));
        written.insert(name.to_owned(), Vec::from_iter(digest));
    }
    written
}

/// The first engine of `wanted` that may have changed since it played in `stored`, in words. Only the
/// files that the config names have digests there, so any other goes by its date.
pub(crate) fn newer_engine(folder: &Path, stored: &Manifest, wanted: &Manifest) -> Option<String> {
    let modified = |path: &Path| path.metadata().ok()?.modified().ok();
    let last_game = modified(&folder.join(folder::JOURNAL))?;
    wanted.config.engines.iter().find_map(|engine| {
        let name = &engine.name;
        stored.programs.get(name).filter(|then| then.files.is_none())?;
        let now = wanted.programs.get(name)?;
        let home = nearby::home(&engine.external()?.program);
        let (file, _) = now.files.as_ref()?.loaded.iter().find(|&(file, digest)| {
            is_own(file)
                && !now.digests.values().any(|named| named == digest)
                && modified(&home.join(file)) > Some(last_game)
        })?;
        Some(format!(
            "the engine {name:?} may not be the one that played: {file} is newer than its games"
        ))
    })
}

/// Gives each commit that lacks its tree that of the same commit in a later run.
pub fn fill_in_trees(commits: Vec<&mut Commit>) {
    let trees: HashMap<String, String> =
        commits.iter().filter_map(|it| Some((it.id.clone(), it.tree.clone()?))).collect();
    for commit in commits.into_iter().filter(|commit| !commit.dirty) {
        commit.tree = trees.get(&commit.id).cloned();
    }
}

/// The order of a resumed match's book. One that began with our own shuffle keeps that.
pub fn book_order(wanted: Order, stored: Order) -> Order {
    if (wanted, stored) == (Order::Fastchess, Order::Shuffle) { stored } else { wanted }
}
