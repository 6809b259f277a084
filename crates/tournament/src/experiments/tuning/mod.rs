//! Finding the best values of several settings. `docs/tuning.md` tells how.

mod result;
mod search;
mod spec;

use std::cell::RefCell;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use serde_json::Map;

pub use self::result::{TunedSetting, Tuning};
use self::search::Search;
use self::spec::{TABLE, TuningSpec};
use super::stages::{self, PlayedStage};
use super::{Experiment, TableSpec, Tables, load, variation};
use crate::analysis::Summary;
use crate::config::{Config, Format, Node, Override};
use crate::error::{ConfigError, Error};
use crate::game::{EngineConfig, PlayerFactory};
use crate::runner::Tournament;
use crate::store::Run;

const DEFAULT_BUDGET: u64 = 4000;
/// With fewer pairs there is no search to speak of.
const LEAST_BUDGET: u64 = 20;

pub(crate) struct TuningExperiment;

impl Experiment for TuningExperiment {
    fn name(&self) -> &'static str {
        "tuning"
    }

    fn command(&self) -> &'static str {
        "tune"
    }

    fn table(&self) -> Option<TableSpec> {
        Some(TABLE)
    }

    /// Which engine is meant may be unclear once the same file includes the tuned one.
    fn check_table(&self, root: &Node, _config: &mut Config) -> Result<(), ConfigError> {
        root.blame(TABLE.name).expect_keys(TABLE.keys).map(drop)
    }

    fn plan(&self, root: &Node, config: &mut Config) -> Result<(), ConfigError> {
        let Some(table) = root.get(TABLE.name) else {
            return Err(root.error("a tuning needs a [tune] table"));
        };
        let spec = TuningSpec::of(config)?;
        config.experiment.set_table(TABLE.name, &spec.to_json(table));
        let anchor = config.anchor.filter(|_| table.get("min_elo").is_some());
        let anchor = anchor.map_or(&spec.base, |anchor| &config.engines[anchor]).name.clone();
        config.keep_engines(&anchor, &[&spec.base.name]);
        config.format = Format::Stages(Vec::new());
        config.measures.timing = true;
        match root.get("pairs") {
            None => config.pairs = DEFAULT_BUDGET,
            Some(pairs) if config.pairs < LEAST_BUDGET => {
                return Err(pairs.must_be(&format!("at least {LEAST_BUDGET} for a tuning")));
            }
            Some(_) => {}
        }
        let variant = load::single_variant(self, root, config)?;
        for parameter in &spec.parameters {
            let at =
                |end| variation::of(&spec.base, &Map::new(), [(parameter, end)], &table.origin);
            let [low, high] = parameter.range.map(at);
            variation::check_effect(parameter, [low?, high?], variant, table.blame("vary"))?;
        }
        Ok(())
    }

    fn conclude(&self, run: &Run) -> Result<Tables, Error> {
        let (summary, played) = stages::of_stored(run)?;
        tables(run, summary, &played)
    }

    fn compared_engines(&self, run: &Run) -> Result<Option<[usize; 2]>, Error> {
        // The best settings came later than the starting ones, which a confirmation meets first.
        let stages = run.config().format.stages();
        let confirmation = stages.rsplit(|stage| !stage.confirms).next().unwrap_or_default();
        Ok(confirmation.first().map(|stage| [stage.pairing[1], stage.pairing[0]]))
    }

    fn given_engines<'a>(&self, config: &'a Config) -> Vec<&'a EngineConfig> {
        load::anchor_and(TuningSpec::of(config).ok().map(|spec| spec.base.name), config)
    }
}

/// Reads the config of a tuning.
///
/// # Errors
/// If it is wrong.
pub fn config(path: &Path, overrides: &[Override]) -> Result<Config, ConfigError> {
    load::load(&TuningExperiment, path, overrides)
}

/// Plays until the budget is spent or `stop` is set. `watch` gets the number of stored games, and the
/// name of the best engine so far, which tells its settings.
///
/// # Errors
/// As [`Tournament::play`].
pub fn play(
    tournament: &mut Tournament,
    threads: usize,
    stop: &AtomicBool,
    mut watch: impl FnMut(u64, &str),
) -> Result<Tables, Error> {
    let spec = TuningSpec::of(tournament.run().config())?;
    let best = RefCell::new(String::new());
    let plan = |config: &Config, played: &[PlayedStage]| {
        let search = Search::new(config, &spec, played)?;
        best.replace(search.best.name.clone());
        Ok(search.next_round()?)
    };
    let (summary, played) =
        stages::play(tournament, threads, stop, plan, |games, _| watch(games, &best.borrow()))?;
    tables(tournament.run(), summary, &played)
}

/// Starts an external engine with its options at both ends of their ranges, so that a value which it
/// refuses is found before any game.
///
/// # Errors
/// If it refuses one, or will not start.
pub fn check_ranges(config: &Config, stop: &AtomicBool) -> Result<(), Error> {
    let spec = TuningSpec::of(config)?;
    for end in [0.0, 1.0] {
        let engine = spec.engine_at(&vec![end; spec.parameters.len()])?;
        PlayerFactory::new(stop, None).probe(&engine, &config.variants)?;
    }
    Ok(())
}

fn tables(run: &Run, summary: Summary, played: &[PlayedStage]) -> Result<Tables, Error> {
    let spec = TuningSpec::of(run.config())?;
    Ok(Tables::new(summary, Search::new(run.config(), &spec, played)?.result()))
}
