//! What a run says about itself.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::Path;
use std::{fmt, fs};

use kriegbench_notation::text;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::{Commit, Provenance, commit, folder};
use crate::config::settings::REVISION_KEY;
use crate::config::{Config, Override, StoredConfig};
use crate::error::Error;
use crate::game::{Book, Variant, seed};

/// The version of the manifest and the journal together. It rises only if a stored field goes or
/// changes its meaning. An earlier release refuses a manifest with a key that it does not know.
const FORMAT: u64 = 1;

/// The build of kriegbench that made a run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Harness {
    /// The version of the program.
    pub version: String,
    /// The commit that it was built from, where that is known.
    pub commit: Option<String>,
    /// Its newest revision of the built-in engine, which plays unless an engine states another.
    pub engine_revision: u32,
}

impl Default for Harness {
    /// This build, with no commit.
    fn default() -> Self {
        let version = env!("CARGO_PKG_VERSION").to_owned();
        Self { version, commit: None, engine_revision: kriegbench_engine::REVISION }
    }
}

impl fmt::Display for Harness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let revision = self.engine_revision;
        let version = self.version.escape_debug();
        let commit = self.commit.as_deref().unwrap_or("unknown").escape_debug();
        write!(f, "engine revision {revision}, kriegbench {version}, commit {commit}")
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Manifest {
    pub(crate) harness: Harness,
    pub(crate) config: Config,
    /// Whether the run holds one game whose seed is the config's own, and so cannot be extended.
    pub(crate) is_one_game: bool,
    /// The external engines, by name.
    pub(crate) programs: BTreeMap<String, Provenance>,
    pub(crate) book_digest: Option<String>,
    /// The number of openings in the book. Release 0.1.0 did not store it.
    pub(crate) book_openings: Option<u64>,
    /// What reading the config and the book had to warn of.
    pub(crate) warnings: Vec<String>,
}

/// The one field that every format has.
#[derive(Deserialize)]
struct Version {
    format: u64,
}

/// `manifest.json`.
#[derive(Serialize, Deserialize)]
struct StoredManifest {
    format: u64,
    harness: Harness,
    #[serde(default)]
    one_game: bool,
    #[serde(default)]
    programs: BTreeMap<String, Provenance>,
    book_digest: Option<String>,
    book_openings: Option<u64>,
    #[serde(default)]
    warnings: Vec<String>,
    config: StoredConfig,
}

impl StoredManifest {
    /// The place for migrations: states what earlier releases left unsaid, as they meant it.
    fn migrate(&mut self) {
        let config = &mut self.config;
        // 0.1.0 had one engine revision for the whole run, and knew its experiments by name.
        for engine in &mut config.engines {
            if !engine.contains_key("command") && !engine.contains_key("kind") {
                engine.entry(REVISION_KEY).or_insert(self.harness.engine_revision.into());
            }
        }
        config.staged |= config.experiment == "calibration";
        if config.experiment == "gate" {
            config.policy.forbids_faults = true;
            config.policy.continues_tournaments = true;
            config.policy.needs_same_build = true;
        }
        if let Some(Json::Object(table)) = config.tables.get_mut("calibrate") {
            table.entry("precision").or_insert(25.into());
        }
        // These keys have always been there, if only as null.
        for key in ["sprt", "calibrate"] {
            config.tables.entry(key).or_insert(Json::Null);
        }
    }
}

impl Manifest {
    /// The manifest of a new run, with the files of its external engines as they are now.
    pub(crate) fn new(
        config: Config,
        harness: &Harness,
        book: Option<&Book>,
    ) -> Result<Self, Error> {
        let mut programs = BTreeMap::new();
        for entrant in &config.engines {
            if let Some(external) = entrant.external() {
                programs.insert(entrant.name.clone(), Provenance::of(external)?);
            }
        }
        let mut warnings = config.warnings.clone();
        warnings.extend(book.into_iter().flat_map(|book| book.warnings.iter().cloned()));
        let mut manifest = Self {
            harness: harness.clone(),
            config,
            is_one_game: false,
            programs,
            book_digest: book.map(|book| book.digest.clone()),
            book_openings: book.map(Book::len),
            warnings,
        };
        manifest.record_commits();
        Ok(manifest)
    }

    /// Asks git which commit each external engine is at.
    pub(crate) fn record_commits(&mut self) {
        let mut commits = BTreeMap::new();
        for entrant in &self.config.engines {
            if let Some(program) = self.programs.get_mut(&entrant.name)
                && let Some(home) = entrant.external().and_then(|own| commit::home_of(&own.program))
            {
                let commit = commits.entry(home).or_insert_with_key(|home| Commit::of(home));
                program.commit.clone_from(commit);
            }
        }
    }

    /// The seed of the games with this variant and pair number.
    pub(super) fn seed_of(&self, variant: Variant, pair: u64) -> u64 {
        if self.is_one_game {
            self.config.seed
        } else {
            seed::of_pair(self.config.seed, variant, pair)
        }
    }

    /// The manifest in `folder`, if there is one, with `overrides` laid over its config.
    pub(crate) fn read(folder: &Path, overrides: &[Override]) -> Result<Option<Self>, Error> {
        let path = folder.join(folder::MANIFEST);
        let bytes = match fs::read(&path) {
            Ok(bytes) => bytes,
            Err(error)
                if [ErrorKind::NotFound, ErrorKind::NotADirectory].contains(&error.kind()) =>
            {
                return Ok(None);
            }
            Err(error) => return Err(Error::io("read", &path)(error)),
        };
        let foreign = |error: &dyn fmt::Display| {
            Error::refused(&path, format!("this is not the manifest of a run: {error}"))
        };
        let text = text::decode(&bytes).map_err(|error| foreign(&error))?;
        let Version { format } = serde_json::from_str(&text).map_err(|error| foreign(&error))?;
        if format != FORMAT {
            let reason = format!(
                "the run has format {format}, and this kriegbench reads format {FORMAT}; use a \
                 newer one"
            );
            return Err(Error::refused(&path, reason));
        }
        let mut stored: StoredManifest =
            serde_json::from_str(&text).map_err(|error| foreign(&error))?;
        stored.migrate();
        Ok(Some(Self {
            harness: stored.harness,
            config: stored.config.into_config(&path, overrides)?,
            is_one_game: stored.one_game,
            programs: stored.programs,
            book_digest: stored.book_digest,
            book_openings: stored.book_openings,
            warnings: stored.warnings,
        }))
    }

    pub(super) fn write(&self, folder: &Path) -> Result<(), Error> {
        let mut stored = StoredManifest {
            format: FORMAT,
            harness: self.harness.clone(),
            one_game: self.is_one_game,
            programs: self.programs.clone(),
            book_digest: self.book_digest.clone(),
            book_openings: self.book_openings,
            warnings: self.warnings.clone(),
            config: self.config.to_stored(),
        };
        stored.migrate();
        folder::replace(&folder.join(folder::MANIFEST), |file| {
            serde_json::to_writer_pretty(&mut *file, &stored)?;
            writeln!(file)
        })
    }
}
