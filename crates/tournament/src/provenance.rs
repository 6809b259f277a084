//! Which programs and files an external engine was, so that a changed one is noticed.

use std::collections::BTreeMap;
use std::env;
use std::fs::File;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::Error;
use crate::game::External;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Provenance {
    /// What the engine calls itself.
    pub(crate) id_name: Option<String>,
    /// BLAKE3 of each file, under its part in the engine and not its path, which may change.
    digests: BTreeMap<String, String>,
}

impl Provenance {
    /// Digests the program, its `inputs`, and each file that an argument or an option names.
    pub(crate) fn of(external: &External) -> Result<Self, Error> {
        let program = &external.program;
        let place = |word: &str| program.dir.as_deref().unwrap_or(Path::new("")).join(word);
        let arguments = (1..)
            .zip(&program.args)
            .map(|(number, word)| (format!("argument {number}"), place(word)));
        let options =
            program.options.iter().map(|(name, word)| (format!("option {name}"), place(word)));
        let named = locate(&program.command)
            .map(|path| ("program".to_owned(), path))
            .into_iter()
            .chain(arguments)
            .chain(options);
        let mut digests: BTreeMap<_, _> = named
            .filter(|file| file.1.is_file())
            .filter_map(|(part, path)| Some((part, digest(&path).ok()?)))
            .collect();
        for (number, path) in (1..).zip(&external.inputs) {
            digests.insert(format!("input {number}"), digest(path)?);
        }
        Ok(Self { id_name: None, digests })
    }

    pub(crate) fn digests(&self) -> &BTreeMap<String, String> {
        &self.digests
    }

    /// The first of these files that is not the same in `now`. A file that has only appeared since
    /// is one that the engine writes, such as a log.
    pub(crate) fn change(&self, now: &Self) -> Option<String> {
        let (part, _) =
            self.digests.iter().find(|&(part, digest)| now.digests.get(part) != Some(digest))?;
        Some(format!(
            "its {part} {}",
            if now.digests.contains_key(part) { "has changed" } else { "cannot be found" }
        ))
    }
}

fn locate(command: &Path) -> Option<PathBuf> {
    if command.components().count() > 1 {
        return Some(command.to_owned());
    }
    env::split_paths(&env::var_os("PATH")?)
        .map(|folder| folder.join(command))
        .find(|path| path.is_file())
}

fn digest(path: &Path) -> Result<String, Error> {
    let mut hasher = blake3::Hasher::new();
    let read = File::open(path).and_then(|file| hasher.update_reader(file).map(drop));
    read.map_err(|error| {
        Error::refused(path, format!("cannot read this input of an engine: {error}"))
    })?;
    Ok(hasher.finalize().to_hex()[..32].to_owned())
}
