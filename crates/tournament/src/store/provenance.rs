//! Which programs and files an external engine was, so that a changed one is noticed.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Commit, inputs};
use crate::error::Error;
use crate::game::External;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Provenance {
    /// What the engine calls itself.
    pub(crate) id_name: Option<String>,
    /// BLAKE3 of each file, under its part in the engine and not its path, which may change.
    pub(crate) digests: BTreeMap<String, String>,
    /// The commit of its folder. It is for the record, and is never compared.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) commit: Option<Commit>,
}

impl Provenance {
    /// Digests the program, its `inputs`, and each file that an argument or an option names.
    pub(crate) fn of(external: &External) -> Result<Self, Error> {
        let program = &external.program;
        let dir = program.dir.as_deref().unwrap_or(Path::new(""));
        let mut digests = BTreeMap::new();
        let mut add_if_file = |part: String, path: PathBuf| {
            if path.is_file()
                && let Ok(digest) = inputs::digest_file(&path)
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
            digests.insert(format!("input {number}"), inputs::digest(path)?);
        }
        Ok(Self { id_name: None, digests, commit: None })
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

/// The program's file. Windows finds one whose `.exe` is left out.
fn locate(command: &Path) -> Option<PathBuf> {
    let file_at = |path: PathBuf| {
        [path.with_added_extension(env::consts::EXE_EXTENSION), path]
            .into_iter()
            .find(|path| path.is_file())
    };
    if command.components().count() > 1 {
        return file_at(command.to_owned());
    }
    env::split_paths(&env::var_os("PATH")?).find_map(|folder| file_at(folder.join(command)))
}
