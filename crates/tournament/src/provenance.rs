//! Which programs and files an external engine was, so that a changed one is noticed.

use std::collections::BTreeMap;
use std::env;
use std::fs::File;
use std::path::{Path, PathBuf};

use kriegbench_external::Pool;
use serde::{Deserialize, Serialize};

use crate::entrant::{Brain, External};
use crate::{Config, Entrant, Error, Variant};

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

/// Starts an external engine once, before any game, and gives its `id name`.
pub(crate) fn audition(
    entrant: &Entrant,
    config: &Config,
    pool: &Pool<'_>,
) -> Result<Option<String>, Error> {
    let variants: Vec<Variant> =
        config.variants.iter().copied().filter(|&variant| entrant.plays(variant)).collect();
    if let Brain::Guest(seat) = &entrant.brain {
        seat.player(&entrant.name, Some)?;
    }
    let Some(external) = entrant.external().filter(|_| !variants.is_empty()) else {
        return Ok(None);
    };
    let dialects: Vec<_> = variants.iter().map(|variant| variant.game_loop().dialect()).collect();
    let examined = pool.examine(&external.program, &entrant.name, &dialects, |engine| {
        (engine.name().map(str::to_owned), engine.limits_itself())
    });
    let (name, limits_itself) = examined.map_err(Error::of_engine(&entrant.name))?;
    match variants.iter().find(|variant| variant.is_open()) {
        Some(variant) if entrant.pace.is_unlimited() && !limits_itself => {
            Err(Error::UnsuitableEngine {
                engine: entrant.name.clone(),
                reason: format!(
                    "it needs a limit to play {variant}: set `nodes`, `depth`, `movetime_ms` or `tc`"
                ),
            })
        }
        _ => Ok(name),
    }
}
