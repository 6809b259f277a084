//! A gate on the games that `run` played or `merge` joined. It plays nothing.

use std::path::Path;
use std::sync::atomic::AtomicBool;

use kriegbench_game::Error;
use kriegbench_tournament::analysis::Warning;
use kriegbench_tournament::config::{self, Design};
use kriegbench_tournament::runner::PlayOptions;
use kriegbench_tournament::runner::reuse::{self, Evidence};
use kriegbench_tournament::store::{self, Manifest};
use kriegbench_tournament::{Config, Harness, Override, Run};

use super::spec::{SprtSpec, TABLE, become_gate};

/// The run in `folder`, to be judged by the `[sprt]` of its own config or by the default test.
pub fn open_with_own_test(folder: &Path, overrides: &[Override]) -> Result<Run, Error> {
    let mut run = Run::open(folder)?;
    let config = &mut run.manifest.config;
    if let Some(Manifest { config: wanted, .. }) = Manifest::read(folder, overrides)? {
        check_keeps_games(folder, config, &wanted)?;
        *config = wanted;
    }
    if config.design.is_imported() {
        return Err(Error::refused(folder, "imported games cannot be gated; `report` rates them"));
    }
    if config.engines.iter().any(|engine| engine.is_driver()) {
        return Err(Error::refused(folder, "games against the test driver cannot be gated"));
    }
    if !config.design.has_pairs() {
        return Err(Error::refused(folder, "a gate needs pairs, and this match has single games"));
    }
    if config.variants.len() > 1 || matches!(config.design, Design::Stages(_)) {
        return Err(Error::refused(folder, "only a run of one variant can be gated"));
    }
    let checked = SprtSpec::of(config)?.to_json(config);
    config.experiment.set_table(TABLE.name, &checked);
    become_gate(config);
    Ok(run)
}

/// Checks that `wanted` only changes how the games of `stored` are judged.
fn check_keeps_games(folder: &Path, stored: &Config, wanted: &Config) -> Result<(), Error> {
    let mut changes = config::differences(stored, wanted);
    let has_same_schedule = stored.engines == wanted.engines
        && stored.variants == wanted.variants
        && stored.design == wanted.design;
    if changes.is_empty() && !has_same_schedule {
        changes.push("the engines, the variants or the schedule would not be the same".to_owned());
    }
    if changes.is_empty() {
        return Ok(());
    }
    let list = changes.join("\n  ");
    let reason = format!(
        "a gate on a folder plays nothing, so it cannot change how the games were played:\n  {list}"
    );
    Err(Error::refused(folder, reason))
}

/// The run in `folder`, to be judged by the test of `config`, if it is a plain tournament.
pub fn open_with_config(
    folder: &Path,
    config: &Config,
    harness: &Harness,
) -> Result<Option<Run>, Error> {
    let stored = Manifest::read(folder, &[])?;
    if !stored.is_some_and(|stored| stored.config.experiment.is_tournament()) {
        return Ok(None);
    }
    let mut run = Run::open(folder)?;
    let wanted = store::prepare(folder, config.clone(), harness)?.manifest;
    let wanted = store::reconcile(folder, Some(&run.manifest), wanted)?.config;
    let stored = &mut run.manifest.config;
    let is_stored = |name| stored.engine_index(name).is_some();
    if stored.variants != wanted.variants || !wanted.engines.iter().all(|own| is_stored(&own.name))
    {
        let reason = "the run that is stored here has other engines or variants than the gate";
        return Err(Error::refused(folder, reason));
    }
    stored.experiment = wanted.experiment;
    stored.pairs = stored.pairs.min(wanted.pairs);
    // They differ at most in where their files are.
    for engine in wanted.engines {
        if let Some(index) = stored.engine_index(&engine.name) {
            stored.engines[index].player = engine.player;
        }
    }
    stored.max_fault_share = wanted.max_fault_share;
    Ok(Some(run))
}

/// Checks that today's engines would play the games of a `run` that is only judged. Gives a warning if
/// that cannot be shown.
///
/// # Errors
/// If an engine has changed, or `stop` is set.
pub fn check_engines_unchanged(
    run: &Run,
    threads: usize,
    stop: &AtomicBool,
) -> Result<Option<Warning>, Error> {
    let reason = match reuse::replay(run, &run.manifest, &PlayOptions::new(threads, stop)) {
        Ok(Evidence::Same(_)) => return Ok(None),
        Ok(Evidence::Changed(change)) => return Err(store::refuse_change(&run.folder, &change)),
        Ok(Evidence::Lacking(reason)) => reason,
        Err(error @ (Error::BrokenEngine { .. } | Error::UnsuitableEngine { .. })) => {
            error.to_string().lines().next().unwrap_or_default().to_owned()
        }
        Err(error) => return Err(error),
    };
    let doubt = "it is not shown that today's engines would play these games";
    Ok(Some(Warning::Other(format!("{doubt}, since {reason}"))))
}
