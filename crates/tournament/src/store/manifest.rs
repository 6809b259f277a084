//! What a run says about itself.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use kriegbench_external::redact;
use kriegbench_game::{Barrier, Book, EngineConfig, Error, Variant, seed};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::trust::Key;
use super::{Commit, EngineFiles, Provenance, folder, nearby};
use crate::config::{Config, Override, StoredConfig};
use crate::older::manifest::migrate;

/// The version of the manifest and the journal together. It rises only if a stored field goes or
/// changes its meaning. An earlier release refuses a manifest with a key that it does not know.
const FORMAT: u64 = 1;
const DENIAL: &str = "this is not the manifest of a run";

/// The build of kriegbench that made a run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Harness {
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
pub struct Manifest {
    pub harness: Harness,
    pub config: Config,
    /// Whether the run holds one game whose seed is the config's own, and so cannot be extended.
    pub is_one_game: bool,
    /// The external engines, by name.
    pub programs: BTreeMap<String, Provenance>,
    pub book_digest: Option<String>,
    /// The number of openings in the book. Release 0.1.0 did not store it.
    pub book_openings: Option<u64>,
    /// What reading the config and the book had to warn of.
    pub warnings: Vec<String>,
    /// Whether its file holds values of `env`, as releases before 0.2.0 stored them.
    pub has_env_values: bool,
}

/// The one field that every format has.
#[derive(Deserialize)]
struct Version {
    format: u64,
}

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
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    files: Vec<StoredFiles>,
}

/// They are stored once for all the engines of a grid.
#[derive(Serialize, Deserialize)]
struct StoredFiles {
    engines: Vec<String>,
    #[serde(flatten)]
    files: EngineFiles,
}

impl Manifest {
    /// The manifest of games that were played unwatched, with the files of their external engines as
    /// they are now. Nothing tells which text beside an engine is its log, so none counts.
    pub fn new(config: Config, harness: &Harness, book: Option<&Book>) -> Result<Self, Error> {
        let mut manifest = Self::going_on_from(None, config, harness, book)?;
        for engine in &manifest.config.engines {
            let files = manifest.programs.get_mut(&engine.name).and_then(|own| own.files.as_mut());
            if let Some((files, external)) = files.zip(engine.external()) {
                Arc::make_mut(files).drop_logs(external, None);
            }
        }
        Ok(manifest)
    }

    /// The manifest of a run that is to be played, with the files of its external engines as they are
    /// now. Those that they have loaded in a `stored` run are among them.
    pub(super) fn going_on_from(
        stored: Option<&Self>,
        config: Config,
        harness: &Harness,
        book: Option<&Book>,
    ) -> Result<Self, Error> {
        let mut warnings = config.warnings.clone();
        warnings.extend(book.into_iter().flat_map(|book| book.warnings.iter().cloned()));
        let mut manifest = Self {
            harness: harness.clone(),
            config,
            is_one_game: false,
            programs: BTreeMap::new(),
            book_digest: book.map(|book| book.digest.clone()),
            book_openings: book.map(Book::opening_count),
            warnings,
            has_env_values: false,
        };
        for index in 0..manifest.config.engines.len() {
            manifest.record_program(index, stored)?;
        }
        Ok(manifest)
    }

    /// Records the files and the commit of the engine with this index, if it is external.
    pub(crate) fn record_program(
        &mut self,
        index: usize,
        stored: Option<&Self>,
    ) -> Result<(), Error> {
        let engine = &self.config.engines[index];
        let Some(external) = engine.external() else { return Ok(()) };
        // Even git runs commands that a folder names.
        if external.barrier.is_some()
            && let Err(reason) = external.launch()
        {
            return Err(Error::NotStarted { engine: engine.name.clone(), reason });
        }
        let is_twin =
            |other: &&EngineConfig| other.external().is_some_and(|own| own.starts_like(external));
        let earlier_twin = self.config.engines[..index].iter().find(is_twin);
        let mut twins = self.config.engines.iter().filter(is_twin);
        let stored = twins.find_map(|twin| stored?.programs.get(&twin.name));
        let twin = earlier_twin.and_then(|twin| self.programs.get(&twin.name));
        let mut program = Provenance::of(external, stored, twin)?;
        if let Some(twin) = twin {
            program.commit.clone_from(&twin.commit);
        } else if let Some(folder) = nearby::own_folder(&external.program) {
            program.commit = Commit::of(&folder).unwrap_or_else(|reason| {
                let (refusal, name) = (Commit::REFUSAL, &engine.name);
                let warning = format!(
                    "{refusal} of {name:?}, so the run does not record its commit: {reason}"
                );
                if !self.warnings.contains(&warning) {
                    self.warnings.push(warning);
                }
                None
            });
        }
        self.programs.insert(engine.name.clone(), program);
        Ok(())
    }

    /// Lets the engines start that this user's key has signed.
    pub fn trust_own(&mut self) {
        let Some(key) = Key::read() else { return };
        for engine in &mut self.config.engines {
            if let Some(program) = self.programs.get(&engine.name)
                && program.signature == Some(key.sign(engine, program))
                && let Some(external) = engine.external_mut()
            {
                external.barrier = None;
            }
        }
    }

    pub(crate) fn seed_of(&self, variant: Variant, pair: u64) -> u64 {
        if self.is_one_game {
            self.config.seed
        } else {
            seed::of_pair(self.config.seed, variant, pair)
        }
    }

    /// The manifest in `folder`, if there is one, with `overrides` laid over its config. Its
    /// external engines cannot be started until something vouches for them.
    pub fn read(folder: &Path, overrides: &[Override]) -> Result<Option<Self>, Error> {
        let path = folder.join(folder::MANIFEST);
        folder::read_text(&path, DENIAL)?
            .map(|text| Self::parse(&text, &path, overrides))
            .transpose()
    }

    /// The same for the `text` of the file at `path`.
    pub(crate) fn parse(text: &str, path: &Path, overrides: &[Override]) -> Result<Self, Error> {
        let foreign = |error| Error::refused(path, format!("{DENIAL}: {error}"));
        let Version { format } = serde_json::from_str(text).map_err(foreign)?;
        if format != FORMAT {
            let reason = format!(
                "the run has format {format}, and this kriegbench reads format {FORMAT}; use a \
                 newer one"
            );
            return Err(Error::refused(path, reason));
        }
        let mut stored: StoredManifest = serde_json::from_str(text).map_err(foreign)?;
        migrate(&mut stored.config, stored.harness.engine_revision);
        for StoredFiles { engines, files } in stored.files {
            let files = Arc::new(files);
            for name in engines {
                stored.programs.entry(name).or_default().files = Some(files.clone());
            }
        }
        let tables =
            stored.config.engines.iter().filter_map(|engine| engine.get("env")?.as_object());
        let has_env_values = tables.flat_map(|table| table.values()).any(Json::is_string);
        let printable = |text: &String| text.replace(char::is_control, " ");
        let mut manifest = Self {
            harness: stored.harness,
            config: stored.config.into_config(path, overrides)?,
            is_one_game: stored.one_game,
            programs: stored.programs,
            book_digest: stored.book_digest,
            book_openings: stored.book_openings,
            warnings: stored.warnings.iter().map(printable).collect(),
            has_env_values,
        };
        for external in manifest.config.engines.iter_mut().filter_map(EngineConfig::external_mut) {
            external.barrier = Some(Barrier::Untrusted);
        }
        if has_env_values {
            let secrets = manifest.config.secrets();
            let names = manifest.programs.values_mut().filter_map(|each| each.id_name.as_mut());
            names.for_each(|name| *name = redact(name, &secrets));
        }
        Ok(manifest)
    }

    /// The engines that the user has named get the user's signature. The others keep the one they had.
    fn signed_programs(&self) -> BTreeMap<String, Provenance> {
        let mut programs = self.programs.clone();
        let key = LazyCell::new(Key::read_or_create);
        for engine in &self.config.engines {
            if let Some(program) = programs.get_mut(&engine.name)
                && engine.external().is_some_and(|external| external.barrier.is_none())
            {
                program.signature = key.as_ref().map(|key| key.sign(engine, program));
            }
        }
        programs
    }

    fn stored_files(&self) -> Vec<StoredFiles> {
        let mut groups: Vec<StoredFiles> = Vec::new();
        for (name, program) in &self.programs {
            let Some(files) = program.files.as_deref() else { continue };
            match groups.iter_mut().find(|group| group.files == *files) {
                Some(group) => group.engines.push(name.clone()),
                None => {
                    groups.push(StoredFiles { engines: vec![name.clone()], files: files.clone() })
                }
            }
        }
        groups
    }

    pub(crate) fn write(&self, folder: &Path) -> Result<(), Error> {
        let mut stored = StoredManifest {
            format: FORMAT,
            harness: self.harness.clone(),
            one_game: self.is_one_game,
            programs: self.signed_programs(),
            book_digest: self.book_digest.clone(),
            book_openings: self.book_openings,
            warnings: self.warnings.clone(),
            config: self.config.to_stored(),
            files: self.stored_files(),
        };
        migrate(&mut stored.config, stored.harness.engine_revision);
        folder::write_json(&folder.join(folder::MANIFEST), &stored)
    }
}
