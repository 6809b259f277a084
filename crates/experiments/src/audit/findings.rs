//! `audit.json`: what an audit has found outside the games of its journal. It is written after each
//! phase, so an audit resumes from the last one that ended.

use std::path::Path;

use kriegbench_game::Error;
use kriegbench_tournament::store::folder;
use serde::{Deserialize, Serialize};

use super::endgames::StoredEndgame;
use super::sampling::Seeding;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Findings {
    /// The effort of the search, and the engine that was named to play its lines out.
    pub(super) effort: u32,
    pub(super) named_finisher: Option<String>,
    pub(super) seeding: Option<Seeding>,
    /// The level that plays the lines out, for a target that cannot take over.
    pub(super) level: Option<NamedSpec>,
    /// White's best lines and Black's, once they are found.
    pub(super) lines: [Option<Vec<String>>; 2],
    pub(super) endgames: Vec<StoredEndgame>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct NamedSpec {
    pub(super) name: String,
    pub(super) spec: String,
}

impl Findings {
    pub(super) fn read(run_folder: &Path) -> Result<Option<Self>, Error> {
        folder::read_json(
            &run_folder.join(folder::FINDINGS),
            "these are not the findings of an audit",
        )
    }

    pub(super) fn write(&self, run_folder: &Path) -> Result<(), Error> {
        folder::write_json(&run_folder.join(folder::FINDINGS), self)
    }
}
