//! The files of an external engine that its config does not name: those that it was seen to load, and
//! those beside it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use kriegbench_external::{Opened, Watch};
use kriegbench_game::External;
use serde::{Deserialize, Serialize};

use super::mentions::Mentions;
use super::{inputs, nearby};
use crate::config::paths;

/// In the place of a digest, for a file that is gone or is being written.
const UNKNOWN: &str = "";
const UNSURE_ADVICE: &str =
    " (if the engine does not depend on that, list what it does as its `inputs`)";
/// Their files are other ones each time.
const SYSTEM_FOLDERS: [&str; 4] = ["/dev", "/proc", "/run", "/sys"];

/// A name is a path from the engine's folder, so that it holds in another checkout. That of a file far
/// from there is absolute.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct EngineFiles {
    /// The digests of the files that it has read.
    pub(crate) loaded: BTreeMap<String, String>,
    /// Those of the files that it may read unseen.
    nearby: BTreeMap<String, String>,
    /// Its own outputs, which are no inputs.
    written: BTreeSet<String>,
    /// The digests of those that it also reads, as it last left them.
    #[serde(default)]
    state: BTreeMap<String, String>,
}

impl EngineFiles {
    /// The files as they are now, with those that the engine has loaded in a `stored` run.
    pub(super) fn of(external: &External, stored: Option<&Self>) -> Self {
        let home = nearby::home(&external.program);
        let written = stored.map(|stored| stored.written.clone()).unwrap_or_default();
        let mut files = Self { written, ..Self::default() };
        if external.inputs.is_empty() {
            let found =
                nearby::files(&external.program).into_iter().map(|path| name_of(&home, &path));
            let known = stored.into_iter().flat_map(|stored| stored.nearby.keys().cloned());
            files.nearby = digests(&home, found.chain(known));
            files.state =
                digests(&home, stored.into_iter().flat_map(|stored| stored.state.keys().cloned()));
        }
        for name in stored.into_iter().flat_map(|stored| stored.loaded.keys()) {
            // A package may be installed elsewhere by now. The engine is then seen to load it there.
            let digest = digest(&home.join(name)).or(is_inside(name).then(|| UNKNOWN.to_owned()));
            files.loaded.extend(digest.map(|digest| (name.clone(), digest)));
        }
        files.nearby.retain(|name, _| !files.written.contains(name));
        files
    }

    /// The first of these files that `now` has too, but not the same, in words.
    pub(super) fn change(&self, now: &Self) -> Option<String> {
        self.loaded.iter().chain(&self.nearby).find_map(|(name, then)| {
            let digest = now.loaded.get(name).or(now.nearby.get(name))?;
            let change = if digest == UNKNOWN { "is gone" } else { "has changed" };
            let advice = if self.loaded.contains_key(name) { "" } else { UNSURE_ADVICE };
            (digest != then).then(|| format!("{} {change}{advice}", name.escape_debug()))
        })
    }

    /// What shows only once the engine of `now` has started, in words: a file that it did not load
    /// before, or one of its own that another has edited.
    pub(super) fn change_at_start(&self, now: &Self) -> Option<String> {
        for (name, then) in self.state.iter().filter(|(_, then)| *then != UNKNOWN) {
            if now.state.get(name).is_some_and(|digest| digest != then && digest != UNKNOWN) {
                return Some(format!("{} has changed{UNSURE_ADVICE}", name.escape_debug()));
            }
        }
        let digests: BTreeSet<_> = self.loaded.values().collect();
        let is_known = |name: &String, digest| {
            self.loaded.contains_key(name)
                || self.nearby.contains_key(name)
                || (!is_inside(name) && digests.contains(digest))
        };
        let (name, _) = now.loaded.iter().find(|&(name, digest)| !is_known(name, digest))?;
        (!self.loaded.is_empty()).then(|| format!("it now loads {}", name.escape_debug()))
    }

    /// The files that tell this engine from another.
    pub(super) fn identity(&self) -> &BTreeMap<String, String> {
        if self.loaded.is_empty() { &self.nearby } else { &self.loaded }
    }

    /// Takes in what the engine has `opened`, and pins what it has read.
    pub(super) fn add(&mut self, external: &External, watch: &Watch, opened: &[Opened]) {
        let home = nearby::home(&external.program);
        let mut has_loaded = false;
        for Opened { path, is_written } in opened {
            let name = name_of(&home, path);
            if *is_written {
                if self.loaded.remove(&name).is_some() || self.state.contains_key(&name) {
                    self.state.insert(name.clone(), UNKNOWN.to_owned());
                }
                self.nearby.remove(&name);
                self.written.insert(name);
            } else if self.written.contains(&name) {
                self.state.entry(name).or_insert_with(|| UNKNOWN.to_owned());
            } else if !SYSTEM_FOLDERS.iter().any(|folder| path.starts_with(folder))
                && let Some(digest) = self.nearby.remove(&name).or_else(|| digest(path))
            {
                self.loaded.entry(name).or_insert(digest);
                watch.pin(path);
                has_loaded = true;
            }
        }
        if has_loaded && external.inputs.is_empty() {
            self.keep_mentioned(external, &home);
        }
    }

    /// An engine that is seen to load files may still have compiled code or another program read more.
    /// Those are the ones that its text names, and not all that lie beside it.
    fn keep_mentioned(&mut self, external: &External, home: &Path) {
        let script = nearby::script(&external.program);
        let own = self.loaded.keys().filter(|name| is_own(name)).map(|name| home.join(name));
        let mentions =
            Mentions::of(&external.program, home, &own.chain(script).collect::<Vec<_>>());
        let named = mentions.paths().into_iter().filter(|path| nearby::may_be_input(path));
        let named: BTreeSet<String> = named.map(|path| name_of(home, &path)).collect();
        let is_unseen = |name: &String| {
            !nearby::is_watched(name.as_ref())
                && !self.loaded.contains_key(name)
                && !self.written.contains(name)
        };
        self.nearby.retain(|name, _| {
            is_unseen(name) && (named.contains(name) || mentions.has_name_of(name.as_ref()))
        });
        let new =
            named.into_iter().filter(|name| is_unseen(name) && !self.nearby.contains_key(name));
        self.nearby.append(&mut digests(home, new));
    }

    /// Forgets the nearby files that may be logs: with a `watch`, those that have changed since it began.
    pub(super) fn drop_logs(&mut self, external: &External, watch: Option<&Watch>) {
        let home = nearby::home(&external.program);
        let is_log = |name: &String, then: &mut String| {
            let path = home.join(name);
            let has_changed =
                |watch: &Watch| watch.is_fresh(&path) && digest(&path).as_ref() != Some(then);
            watch.is_none_or(has_changed) && nearby::may_be_log(&path)
        };
        self.written.extend(self.nearby.extract_if(.., is_log).map(|(name, _)| name));
    }

    /// Records the files that the engine both writes and reads as they are now.
    pub(super) fn note_state(&mut self, external: &External) {
        let home = nearby::home(&external.program);
        for (name, known) in &mut self.state {
            *known = digest(&home.join(name)).unwrap_or_else(|| UNKNOWN.to_owned());
        }
    }
}

fn digests(home: &Path, names: impl Iterator<Item = String>) -> BTreeMap<String, String> {
    let names = BTreeSet::from_iter(names).into_iter();
    names.filter_map(|name| digest(&home.join(&name)).map(|digest| (name, digest))).collect()
}

/// Whether the file of this name is in the engine's folder, and not one of its packages.
pub(crate) fn is_own(name: &str) -> bool {
    is_inside(name) && !name.contains("node_modules/") && !name.contains("-packages/")
}

/// Whether the file of this name is in the engine's folder.
fn is_inside(name: &str) -> bool {
    Path::new(name).is_relative() && !name.starts_with("../")
}

fn digest(path: &Path) -> Option<String> {
    if path.is_file() { inputs::digest_file(path).ok() } else { None }
}

fn name_of(home: &Path, path: &Path) -> String {
    // A link to a file keeps its own name, since it may be turned to another.
    let folder =
        std::path::absolute(path).ok().and_then(|path| dunce::canonicalize(path.parent()?).ok());
    let path =
        folder.zip(path.file_name()).map_or(path.to_owned(), |(folder, name)| folder.join(name));
    let way = paths::way(home, &path);
    let name: PathBuf = if way.starts_with("../../..") { path } else { way };
    name.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
