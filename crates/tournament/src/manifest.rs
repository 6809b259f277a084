//! What a run says about itself.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::Path;
use std::{fmt, fs};

use kriegbench_notation::text;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::game::Book;
use crate::provenance::Provenance;
use crate::{Config, Error, Override, folder};

/// The version of the manifest and the journal together.
const FORMAT: u64 = 1;

/// The build of kriegbench that made a run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Harness {
    /// The version of the program.
    pub version: String,
    /// The commit that it was built from, where that is known.
    pub commit: Option<String>,
    /// The revision of the built-in engine. A seed names a game only together with this.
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
        let commit = self.commit.as_deref().unwrap_or("unknown").escape_debug();
        write!(
            f,
            "engine revision {}, kriegbench {}, commit {commit}",
            self.engine_revision,
            self.version.escape_debug()
        )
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
}

#[derive(Serialize, Deserialize)]
struct Stored {
    format: u64,
    harness: Harness,
    #[serde(default)]
    one_game: bool,
    #[serde(default)]
    programs: BTreeMap<String, Provenance>,
    book_digest: Option<String>,
    config: Json,
}

impl Manifest {
    /// The manifest of a new run, with the files of its external engines as they are now.
    pub(crate) fn new(
        config: Config,
        harness: &Harness,
        book: Option<&Book>,
    ) -> Result<Self, Error> {
        let externals =
            config.engines.iter().filter_map(|entrant| Some((&entrant.name, entrant.external()?)));
        let programs = externals
            .map(|(name, external)| Ok((name.clone(), Provenance::of(external)?)))
            .collect::<Result<_, Error>>()?;
        Ok(Self {
            harness: harness.clone(),
            config,
            is_one_game: false,
            programs,
            book_digest: book.map(|book| book.digest.clone()),
        })
    }

    /// The manifest in `folder`, if there is one.
    pub(crate) fn read(folder: &Path, overrides: &[Override]) -> Result<Option<Self>, Error> {
        let path = folder.join(folder::MANIFEST);
        let bytes = match fs::read(&path) {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Ok(None);
            }
            read => read.map_err(Error::io("read", &path))?,
        };
        let foreign = |error: &dyn fmt::Display| {
            Error::refused(&path, format!("this is not the manifest of a run: {error}"))
        };
        let text = text::decode(&bytes).map_err(|error| foreign(&error))?;
        let json: Json = serde_json::from_str(&text).map_err(|error| foreign(&error))?;
        if let Some(format) = json["format"].as_u64().filter(|&format| format != FORMAT) {
            let reason = format!(
                "the run has format {format}, and this kriegbench reads format {FORMAT}; use a newer one"
            );
            return Err(Error::refused(&path, reason));
        }
        let stored: Stored = serde_json::from_value(json).map_err(|error| foreign(&error))?;
        let config = Config::from_json(&path, stored.config, overrides)?;
        let Stored { harness, one_game, programs, book_digest, .. } = stored;
        Ok(Some(Self { harness, config, is_one_game: one_game, programs, book_digest }))
    }

    pub(crate) fn write(&self, folder: &Path) -> Result<(), Error> {
        let (harness, config) = (self.harness.clone(), self.config.to_json());
        let stored = serde_json::json!(Stored {
            format: FORMAT,
            harness,
            one_game: self.is_one_game,
            programs: self.programs.clone(),
            book_digest: self.book_digest.clone(),
            config
        });
        folder::replace(&folder.join(folder::MANIFEST), format!("{stored:#}\n").as_bytes())
    }
}
