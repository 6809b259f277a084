//! Opening a stored run so that its engines can be started again.
//!
//! A run may come from anyone, so its commands start only if this user made it, trusts it, or names the
//! engine in a config or with `--set`.

use std::path::Path;

use kriegbench_game::{Barrier, Error, External};
use kriegbench_tournament::config::{self, Node, env, paths, programs};
use kriegbench_tournament::store::{self, Provenance};
use kriegbench_tournament::{Config, Override, Run};

use crate::load;

/// What the user has said about a run's external engines.
#[derive(Clone, Copy, Default)]
pub struct TrustOptions<'a> {
    /// Whether the run's own commands may be started.
    pub trusts: bool,
    /// A config whose engines take the place of those with their names.
    pub config: Option<&'a Path>,
    pub overrides: &'a [Override],
    /// Whether an engine that the user names is started even if its files have changed.
    pub allows_changes: bool,
}

/// The run in `folder`, which stays as it is on disk.
///
/// # Errors
/// If the run, the config or an override is wrong.
pub fn open(folder: &Path, options: TrustOptions<'_>) -> Result<Run, Error> {
    let mut run = Run::open_with(folder, options.overrides)?;
    // The signatures are of the engines as they were stored.
    let mut stored = store::Manifest::read(folder, &[])?.unwrap_or_else(|| run.manifest.clone());
    stored.trust_own();
    // Reading sets a barrier before each external engine, and this user's signature has lifted it.
    let is_signed = |name: &str| {
        let engine = stored.config.engine_index(name).map(|index| &stored.config.engines[index]);
        engine.and_then(|own| own.external()).is_some_and(|own| own.barrier.is_none())
    };
    let with_overrides = run.manifest.config.clone();
    let engines = &mut run.manifest.config.engines;
    let mut in_config = vec![false; engines.len()];
    if let Some(path) = options.config {
        let given = Config::read(&load::assemble(config::read_file(path)?, path, &[])?, path)?;
        in_config = programs::adopt(engines, &given.engines);
    }

    // The engines of a grid share their folder, which is scanned once.
    let mut scanned: Vec<(External, &Provenance, Provenance)> = Vec::new();
    for ((engine, overridden), is_in_config) in
        engines.iter_mut().zip(&with_overrides.engines).zip(in_config)
    {
        let name = overridden.name.as_str();
        let is_overridden = options.overrides.iter().any(|change| change.engine() == Some(name));
        if is_overridden {
            engine.player = overridden.player.clone();
        }
        let Some(external) = engine.external_mut() else { continue };
        if is_overridden || !is_in_config {
            start_from_here(external);
        }
        let table = with_overrides.engine_table(name);
        let is_own_command =
            table.is_some_and(|table| is_from_command_line(table, options.overrides));
        if options.trusts || is_signed(name) || is_own_command {
            external.barrier = None;
        }
        let Some(as_played) = stored.programs.get(name).filter(|_| external.barrier.is_none())
        else {
            continue;
        };
        recall_env(external, as_played);
        if !(options.allows_changes && (is_overridden || is_in_config)) {
            let twin = scanned.iter().find(|(other, stored, _)| {
                other.starts_like(external) && stored.files == as_played.files
            });
            let now = Provenance::of(external, Some(as_played), twin.map(|(.., now)| now))
                .unwrap_or_default();
            external.barrier = as_played.change(&now, external).map(Barrier::Changed);
            scanned.push((external.clone(), as_played, now));
        }
    }
    Ok(run)
}

/// Relative paths start from where the user is, if the engine is there.
fn start_from_here(external: &mut External) {
    let Ok(here) = std::env::current_dir() else { return };
    let moved = paths::started_from(external, &here);
    let program = &moved.program;
    let has_program = program.command.is_relative() || program.command.is_file();
    let has_script = store::script(program).is_some() || store::script(&external.program).is_none();
    if has_program && has_script && program.dir.as_deref().is_none_or(Path::is_dir) {
        *external = moved;
    }
}

/// Whether all that says what is started comes from the command line.
fn is_from_command_line(table: &Node, overrides: &[Override]) -> bool {
    let mut given = ["command", "args", "dir", "env"].into_iter().filter_map(|key| table.get(key));
    given.all(|node| overrides.iter().any(|change| change.is_origin_of(node)))
}

/// Reads the values of `env` from the config that the run was played with, if that is still there.
/// Sealing a tree keeps its values in this process's memory, where `launch` finds them by their digests.
fn recall_env(external: &External, provenance: &Provenance) {
    if external.launch().is_err()
        && let Some(path) = provenance.env_file.as_ref().filter(|path| path.is_file())
        && let Ok(mut root) = config::read_file(path)
    {
        // A value that is still missing is reported where it is needed.
        let _ = env::seal_all(&mut root);
    }
}
