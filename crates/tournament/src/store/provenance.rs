//! Which programs and files an external engine was, so that a changed one is noticed.

use std::collections::BTreeMap;
use std::env;
use std::fs::File;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::game::External;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Provenance {
    /// What the engine calls itself.
    pub(crate) id_name: Option<String>,
    /// BLAKE3 of each file, under its part in the engine and not its path, which may change.
    pub(crate) digests: BTreeMap<String, String>,
}

impl Provenance {
    /// Digests the program, its `inputs`, and each file that an argument or an option names.
    pub(crate) fn of(external: &External) -> Result<Self, Error> {
        let program = &external.program;
        let dir = program.dir.as_deref().unwrap_or(Path::new(""));
        let mut digests = BTreeMap::new();
        let mut add_if_file = |part: String, path: PathBuf| {
            if path.is_file()
                && let Ok(digest) = digest(&path)
            {
                digests.insert(part, digest);
            }
        };
        if let Some(path) = locate(&program.command) {
            add_if_file("program".to_owned(), path);
        }
        for (number, word) in (1..).zip(&program.args) {
            add_if_file(format!("argument {number}"), dir.join(word));
        }
        for (name, word) in &program.options {
            add_if_file(format!("option {name}"), dir.join(word));
        }
        for (number, path) in (1..).zip(&external.inputs) {
            digests.insert(format!("input {number}"), digest(path)?);
        }
        Ok(Self { id_name: None, digests })
    }

    /// The first of these files that is not the same in `now`, in words. A file that has only
    /// appeared since is one that the engine writes, such as a log.
    pub(crate) fn change(&self, now: &Self) -> Option<String> {
        self.digests.iter().find_map(|(part, then)| match now.digests.get(part) {
            None => Some(format!("its {part} cannot be found")),
            Some(digest) if digest != then => Some(format!("its {part} has changed")),
            Some(_) => None,
        })
    }
}

fn locate(command: &Path) -> Option<PathBuf> {
    if command.components().count() > 1 {
        return Some(command.to_owned());
    }
    let folders = env::var_os("PATH")?;
    env::split_paths(&folders).map(|folder| folder.join(command)).find(|path| path.is_file())
}

fn digest(path: &Path) -> Result<String, Error> {
    let mut hasher = blake3::Hasher::new();
    let read = File::open(path).and_then(|file| hasher.update_reader(file).map(drop));
    read.map_err(|error| {
        Error::refused(path, format!("cannot read this input of an engine: {error}"))
    })?;
    Ok(hasher.finalize().to_hex()[..32].to_owned())
}
