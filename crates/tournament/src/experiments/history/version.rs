//! Which version of an engine played in a run.

use serde_json::Value as Json;

use crate::config::engine;
use crate::game::{Entrant, Variant, seed};
use crate::store::{Commit, Run};

/// The digits of a commit or a digest that are shown.
const SHORT_ID: usize = 10;

/// Versions are the same if their keys are.
#[derive(Clone, Debug)]
pub(super) struct Version {
    pub(super) label: String,
    pub(super) commit: Option<Commit>,
    /// The engine's name in the first run that had it.
    pub(super) engine: String,
    pub(super) variant: Variant,
    /// All that bears on its play besides its files.
    pub(super) settings: String,
    /// A hash of an external engine's files.
    pub(super) files: Option<u64>,
}

impl Version {
    /// `entrant` by its `revision`, or else its commit, or else its files. A built-in engine goes by the
    /// commit of the build that played it.
    pub(super) fn of(run: &Run, entrant: &Entrant) -> Self {
        let program = run.manifest.programs.get(&entrant.name);
        let files = program.map(|program| {
            seed::hash(&program.digests.values().map(String::as_bytes).collect::<Vec<_>>())
        });
        let mut version = Self {
            label: String::new(),
            commit: program.and_then(|program| program.commit.clone()),
            engine: entrant.name.clone(),
            variant: run.config().variants[0],
            settings: settings(run, entrant),
            files,
        };
        let harness = run.harness();
        version.label = match (entrant.external().map(|own| &own.revision), &version.commit) {
            (None, _) => harness.commit.clone().unwrap_or(harness.version.clone()),
            (Some(Some(revision)), _) => revision.clone(),
            (Some(None), Some(commit)) if commit.dirty => {
                format!("{} with {}", short(&commit.id), version.label_of_files())
            }
            (Some(None), Some(commit)) => short(&commit.id),
            (Some(None), None) => version.label_of_files(),
        };
        version
    }

    /// The same engine as a fixed point, with no commit.
    pub(super) fn without_commit(self) -> Self {
        let label = if self.files.is_some() { self.label_of_files() } else { self.engine.clone() };
        Self { label, commit: None, ..self }
    }

    fn label_of_files(&self) -> String {
        format!("files {}", short(&format!("{:016x}", self.files.unwrap_or_default())))
    }

    pub(super) fn key(&self) -> (&str, &str, Variant) {
        (&self.label, &self.settings, self.variant)
    }
}

fn short(id: &str) -> String {
    id.chars().take(SHORT_ID).collect()
}

/// The settings without the paths, which differ between two checkouts.
fn settings(run: &Run, entrant: &Entrant) -> String {
    let mut settings = engine::write_settings(entrant);
    for key in ["command", "dir", "inputs", "revision", "timeout_ms", "restart"] {
        settings.shift_remove(key);
    }
    let parts = run.manifest.programs.get(&entrant.name).map(|program| program.digests.keys());
    for part in parts.into_iter().flatten() {
        let path = match part.split_once(' ') {
            Some(("option", name)) => settings.get_mut("options").and_then(|all| all.get_mut(name)),
            Some(("argument", number)) => {
                let index = number.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
                settings.get_mut("args").zip(index).and_then(|(all, index)| all.get_mut(index))
            }
            _ => None,
        };
        path.map(Json::take);
    }
    Json::Object(settings).to_string()
}
