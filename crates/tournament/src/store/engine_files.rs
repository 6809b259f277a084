//! The files of an external engine that its config does not name: those that it was seen to load, and
//! those beside it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use kriegbench_external::{Opened, Program, Watch};
use serde::{Deserialize, Serialize};

use super::{inputs, nearby};
use crate::config::paths;
use crate::game::External;

/// In the place of a digest, for a file that a stored run had loaded.
const GONE: &str = "";
/// Their files are other ones each time.
const SYSTEM_FOLDERS: [&str; 4] = ["/dev", "/proc", "/run", "/sys"];

/// A name is a path from the engine's folder, so that it holds in another checkout. That of a file far
/// from there is absolute.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct EngineFiles {
    /// The digests of the files that it has read.
    loaded: BTreeMap<String, String>,
    /// Those of the files that it may read unseen.
    nearby: BTreeMap<String, String>,
    /// Its own outputs, which are no inputs.
    written: BTreeSet<String>,
}

impl EngineFiles {
    /// The files as they are now, with those that the engine has loaded in a `stored` run.
    pub(super) fn of(external: &External, stored: Option<&Self>) -> Self {
        let home = nearby::home(&external.program);
        let written = stored.map(|stored| stored.written.clone()).unwrap_or_default();
        let mut files = Self { written, ..Self::default() };
        if external.inputs.is_empty() {
            for path in nearby::files(&external.program) {
                files.nearby.extend(digest(&path).map(|digest| (name_of(&home, &path), digest)));
            }
        }
        for name in stored.into_iter().flat_map(|stored| stored.loaded.keys()) {
            // A package may be installed elsewhere by now. The engine is then seen to load it there.
            let digest = digest(&home.join(name)).or(is_inside(name).then(|| GONE.to_owned()));
            files.loaded.extend(digest.map(|digest| (name.clone(), digest)));
        }
        files.nearby.retain(|name, _| !files.written.contains(name));
        files
    }

    /// The first of these files that `now` has too, but not the same, in words.
    pub(super) fn change(&self, now: &Self) -> Option<String> {
        self.loaded.iter().chain(&self.nearby).find_map(|(name, then)| {
            let digest = now.loaded.get(name).or(now.nearby.get(name))?;
            let change = if digest == GONE { "is gone" } else { "has changed" };
            (digest != then).then(|| format!("{} {change}", name.escape_debug()))
        })
    }

    /// A file that `now` has loaded, and that the engine did not have before, in words.
    pub(super) fn addition(&self, now: &Self) -> Option<String> {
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

    /// Takes in what `program` has `opened`, and pins its code.
    pub(super) fn add(&mut self, program: &Program, watch: &Watch, opened: &[Opened]) {
        let home = nearby::home(program);
        for Opened { path, is_written } in opened {
            let name = name_of(&home, path);
            if *is_written {
                self.drop_output(name);
            } else if !self.written.contains(&name)
                && !SYSTEM_FOLDERS.iter().any(|folder| path.starts_with(folder))
                && let Some(digest) = self.nearby.remove(&name).or_else(|| digest(path))
            {
                self.loaded.entry(name).or_insert(digest);
                if nearby::is_source(path) {
                    watch.pin(path);
                }
            }
        }
        let script = nearby::script(program).map(|script| name_of(&home, &script));
        if script.map_or(!self.loaded.is_empty(), |script| self.loaded.contains_key(&script)) {
            self.keep_unseen(program);
        }
    }

    /// Of the nearby files, keeps those that compiled code or an unwatched interpreter may read: the
    /// binary ones, and the scripts in a language that the engine was not seen to load.
    pub(super) fn keep_unseen(&mut self, program: &Program) {
        let home = nearby::home(program);
        let kinds: BTreeSet<_> =
            self.loaded.keys().map(|name| Path::new(name).extension()).collect();
        self.nearby.retain(|name, _| {
            let path = home.join(name);
            if nearby::is_source(&path) {
                !kinds.contains(&path.extension())
            } else {
                !nearby::is_text(&path)
            }
        });
    }

    /// Nearby text that changes while the engine runs is a log, unless it is code.
    pub(super) fn drop_logs(&mut self, program: &Program, watch: &Watch) {
        let home = nearby::home(program);
        let is_log = |(name, then): &(&String, &String)| {
            let path = home.join(name);
            watch.is_fresh(&path)
                && !nearby::is_source(&path)
                && nearby::is_text(&path)
                && digest(&path).as_ref() != Some(then)
        };
        let logs: Vec<_> =
            self.nearby.iter().filter(is_log).map(|(name, _)| name.clone()).collect();
        logs.into_iter().for_each(|name| self.drop_output(name));
    }

    fn drop_output(&mut self, name: String) {
        self.loaded.remove(&name);
        self.nearby.remove(&name);
        self.written.insert(name);
    }
}

/// Whether the file of this name is in the engine's folder.
pub(super) fn is_inside(name: &str) -> bool {
    Path::new(name).is_relative() && !name.starts_with("../")
}

fn digest(path: &Path) -> Option<String> {
    path.is_file().then(|| inputs::digest_file(path).ok())?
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
