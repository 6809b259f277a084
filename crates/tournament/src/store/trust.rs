//! Whether this user made a run, so that the commands in it may be started.
//!
//! Each external engine is signed with a key in the user's data folder, as Jupyter signs notebooks.

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use directories::ProjectDirs;
use kriegbench_game::EngineConfig;
use serde_json::json;
use tempfile::NamedTempFile;

use super::Provenance;
use crate::config::engine;

/// The keys of an engine that say what is started.
const SIGNED_KEYS: [&str; 5] = ["command", "args", "dir", "env", "options"];

pub(super) struct Key([u8; blake3::KEY_LEN]);

impl Key {
    pub(super) fn read() -> Option<Self> {
        Some(Self(fs::read(path()?).ok()?.try_into().ok()?))
    }

    /// Without a home folder to keep it in there is no key, and the run is nobody's.
    pub(super) fn read_or_create() -> Option<Self> {
        Self::read().or_else(|| {
            let path = path()?;
            fs::create_dir_all(path.parent()?).ok()?;
            let mut key = [0; blake3::KEY_LEN];
            getrandom::fill(&mut key).ok()?;
            // Only its owner can read such a file.
            let mut draft = NamedTempFile::new_in(path.parent()?).ok()?;
            draft.write_all(&key).and_then(|()| draft.as_file().sync_data()).ok()?;
            // If another process was first, its key stands.
            let _ = draft.persist_noclobber(&path);
            Self::read()
        })
    }

    pub(super) fn sign(&self, engine: &EngineConfig, provenance: &Provenance) -> String {
        let settings = engine::write_settings(engine);
        let signed = json!([SIGNED_KEYS.map(|key| settings.get(key)), provenance.digests]);
        blake3::keyed_hash(&self.0, signed.to_string().as_bytes()).to_string()
    }
}

fn path() -> Option<PathBuf> {
    Some(ProjectDirs::from("", "", "kriegbench")?.data_local_dir().join("key"))
}
