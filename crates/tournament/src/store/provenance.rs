//! Which programs and files an external engine was, so that a changed one is noticed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use kriegbench_game::{Error, External, Variable};
use serde::{Deserialize, Serialize};

use super::engine_files::is_own;
use super::{Commit, EngineFiles, inputs, nearby};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Provenance {
    /// What the engine calls itself.
    pub id_name: Option<String>,
    /// BLAKE3 of each file that the config names, under its part in the engine and not its path,
    /// which may change.
    pub digests: BTreeMap<String, String>,
    /// Its other files. The engines of one program share them. Releases before 0.2.0 stored none.
    #[serde(skip)]
    pub files: Option<Arc<EngineFiles>>,
    /// The commit of its folder. It is for the record, and is never compared.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commit: Option<Commit>,
    /// The config that has the values of its `env`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub env_file: Option<PathBuf>,
    /// By the key of the user who made the run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) signature: Option<String>,
}

impl Provenance {
    /// The engine as it is now, with the files that it has loaded in a `stored` run. If it has a `twin` that
    /// starts alike, their folder is not scanned again.
    pub fn of(
        external: &External,
        stored: Option<&Self>,
        twin: Option<&Self>,
    ) -> Result<Self, Error> {
        let scan = || {
            Arc::new(EngineFiles::of(external, stored.and_then(|stored| stored.files.as_deref())))
        };
        let files = Some(twin.and_then(|twin| twin.files.clone()).unwrap_or_else(scan));
        let mut digests = BTreeMap::new();
        for (part, path) in named_files(external) {
            if part.starts_with("input") {
                digests.insert(part, inputs::digest(&path)?);
            } else if path.is_file()
                && let Ok(digest) = inputs::digest_file(&path)
            {
                digests.insert(part, digest);
            }
        }
        let env_file = external.env.iter().find_map(Variable::file);
        Ok(Self { digests, files, env_file, ..Self::default() })
    }

    /// The first of these files that is not the same in `now`, which is of `external`, in words. A
    /// file that has only appeared since is one that the engine writes, such as a log.
    pub fn change(&self, now: &Self, external: &External) -> Option<String> {
        let files = self.files.as_ref().zip(now.files.as_ref());
        files.and_then(|(then, now)| then.change(now)).or_else(|| {
            let differs = |(part, then): &(&String, &String)| now.digests.get(*part) != Some(then);
            let (part, _) = self.digests.iter().find(differs)?;
            let change = if now.digests.contains_key(part) { "has changed" } else { "is gone" };
            Some(format!("{} {change}", file_name(external, part)))
        })
    }

    /// The digests that tell this engine from another, wherever its files are.
    pub fn identity(&self) -> Vec<&str> {
        let others = self.files.iter().flat_map(|files| files.identity().values());
        let mut digests: Vec<_> = self.digests.values().chain(others).map(String::as_str).collect();
        digests.sort_unstable();
        digests.dedup();
        digests
    }

    /// The names of those files of `external`, less its packages and all else outside its folder.
    pub fn file_names(&self, external: &External) -> Vec<String> {
        let named = self.digests.keys().map(|part| file_name(external, part));
        let others = self.files.iter().flat_map(|files| files.identity().keys());
        let own = others.filter(|name| is_own(name));
        BTreeSet::from_iter(named.chain(own.cloned())).into_iter().collect()
    }
}

/// Each part of the engine that may be a file, and its path.
fn named_files(external: &External) -> Vec<(String, PathBuf)> {
    let program = &external.program;
    let dir = program.dir.as_deref().unwrap_or(Path::new(""));
    let file = nearby::locate(&program.command);
    let mut parts = Vec::from_iter(file.map(|path| ("program".to_owned(), path)));
    for (number, word) in (1..).zip(&program.args) {
        parts.push((format!("argument {number}"), dir.join(word)));
    }
    for (name, word) in &program.options {
        parts.push((format!("option {name}"), dir.join(word)));
    }
    for (number, path) in (1..).zip(&external.inputs) {
        parts.push((format!("input {number}"), path.clone()));
    }
    parts
}

fn file_name(external: &External, part: &str) -> String {
    let named = named_files(external).into_iter().find(|(each, _)| each == part);
    let path = match named {
        Some((_, path)) => path,
        None if part == "program" => external.program.command.clone(),
        None => return format!("its {}", part.escape_debug()),
    };
    let name = path.file_name().unwrap_or_default().to_string_lossy().escape_debug().to_string();
    let is_many = part.starts_with("input") && !path.is_file();
    if is_many { format!("a file of the input {name}") } else { name }
}
