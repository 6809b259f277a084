//! What a run says of the version of an engine that played in it.

use kriegbench_game::{EngineConfig, Variant, seed};
use kriegbench_tournament::Run;
use kriegbench_tournament::config::engine;
use kriegbench_tournament::store::Commit;
use serde_json::{Map, Value as Json};

/// The digits of a commit or a digest that are shown.
const SHORT_ID: usize = 10;

pub(super) type Kind<'a> = (&'a Map<String, Json>, &'a str);

#[derive(Clone, Debug)]
pub(super) struct Version {
    /// The engine's name in the run.
    pub(super) engine: String,
    pub(super) variant: Variant,
    /// All that bears on its play besides its files.
    pub(super) settings: Map<String, Json>,
    /// A hash of an external engine's files.
    pub(super) files: Option<u64>,
    pub(super) commit: Option<Commit>,
    /// An external engine's `revision`, or for a built-in one the commit of the build that played it.
    pub(super) revision: Option<String>,
}

impl Version {
    pub(super) fn of(run: &Run, engine: &EngineConfig) -> Self {
        let program = run.manifest.programs.get(&engine.name);
        let harness = run.harness();
        Self {
            engine: engine.name.clone(),
            variant: run.config().variants[0],
            settings: settings(run, engine),
            files: program.map(|program| {
                seed::hash(&program.identity().into_iter().map(str::as_bytes).collect::<Vec<_>>())
            }),
            commit: program.and_then(|program| program.commit.clone()),
            revision: match engine.external() {
                Some(external) => external.revision.clone(),
                None => Some(harness.commit.clone().unwrap_or(harness.version.clone())),
            },
        }
    }

    /// Only versions of one kind can be the same.
    pub(super) fn kind(&self) -> Kind<'_> {
        (&self.settings, self.variant.name())
    }

    /// What it was made from: its revision, or else its work tree.
    pub(super) fn source(&self) -> Option<String> {
        self.revision.clone().or_else(|| {
            Some(match self.commit.as_ref()? {
                Commit { tree: Some(tree), changes, .. } => format!("{tree} {changes:?}"),
                Commit { id, dirty: true, .. } => format!("{id} {:?}", self.files),
                Commit { id, .. } => id.clone(),
            })
        })
    }

    pub(super) fn is_dirty(&self) -> bool {
        self.commit.as_ref().is_some_and(|commit| commit.dirty)
    }

    pub(super) fn label(&self) -> String {
        let short = |id: &str| id.chars().take(SHORT_ID).collect::<String>();
        let files = self.files.map(|files| format!("files {}", short(&format!("{files:016x}"))));
        match (&self.revision, &self.commit, files) {
            (Some(revision), ..) => revision.clone(),
            (_, Some(commit), Some(files)) if commit.dirty => {
                format!("{} with {files}", short(&commit.id))
            }
            (_, Some(commit), _) => short(&commit.id),
            (.., files) => files.unwrap_or_else(|| self.engine.clone()),
        }
    }
}

/// The settings without the paths, which differ between two checkouts.
fn settings(run: &Run, engine: &EngineConfig) -> Map<String, Json> {
    let mut settings = engine::write_settings(engine);
    for key in ["command", "dir", "inputs", "revision", "timeout_ms", "restart"] {
        settings.shift_remove(key);
    }
    let parts = run.manifest.programs.get(&engine.name).map(|program| program.digests.keys());
    for part in parts.into_iter().flatten() {
        let path = match part.split_once(' ') {
            Some(("option", name)) => settings.get_mut("options").and_then(|all| all.get_mut(name)),
            Some(("argument", number)) => {
                let index = number.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
                settings.get_mut("args").zip(index).and_then(|(all, index)| all.get_mut(index))
            }
            _ => None,
        };
        if let Some(path) = path {
            *path = Json::Null;
        }
    }
    settings
}
