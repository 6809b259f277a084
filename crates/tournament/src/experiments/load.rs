//! Reading a config for an experiment.

use std::path::Path;

use super::{ALL, Experiment, TableSpec};
use crate::config::{self, Config, Node, Override, find_engine};
use crate::error::ConfigError;
use crate::game::{EngineConfig, Variant};

/// No rating is further than this from its anchor.
pub(super) const MAX_ELO: f64 = 4000.0;

/// Reads the file at `path`, or standard input for `-`.
pub(crate) fn load(
    experiment: &dyn Experiment,
    path: &Path,
    overrides: &[Override],
) -> Result<Config, ConfigError> {
    resolve(experiment, config::read_file(path)?, path, overrides)
}

/// Reads `text` as if it were the file at `path`.
pub(crate) fn parse(
    experiment: &dyn Experiment,
    path: &Path,
    text: &str,
    overrides: &[Override],
) -> Result<Config, ConfigError> {
    resolve(experiment, Node::from_toml(&path.display().to_string(), text)?, path, overrides)
}

pub(super) fn resolve(
    experiment: &dyn Experiment,
    root: Node,
    path: &Path,
    overrides: &[Override],
) -> Result<Config, ConfigError> {
    let read = || {
        let root = assemble(root, path, overrides)?;
        let mut config = Config::read(&root, path)?;
        // One file may serve several commands, and a mistake in it is told by each of them.
        for other in ALL {
            if other.table().is_some_and(|table| root.get(table.name).is_some()) {
                other.check_table(&root, &mut config)?;
            }
        }
        experiment.name().clone_into(&mut config.experiment.name);
        if let Some(own) = experiment.table() {
            config.experiment.tables.retain(|table| table.key == own.name);
        }
        experiment.plan(&root, &mut config)?;
        Ok(config)
    };
    read().map_err(|error: ConfigError| error.with_hint_for_key(table_of_key))
}

/// As [`config::assemble`], for a file that may have the table of any experiment.
pub(super) fn assemble(
    root: Node,
    path: &Path,
    overrides: &[Override],
) -> Result<Node, ConfigError> {
    let names: Vec<&str> = tables().map(|table| table.name).collect();
    config::assemble(root, path, overrides, &names)
        .map_err(|error| error.with_hint_for_key(table_of_key))
}

pub(super) fn tables() -> impl Iterator<Item = TableSpec> {
    ALL.iter().filter_map(|experiment| experiment.table())
}

/// A hint for a key of an experiment that stands in the wrong place.
fn table_of_key(key: &str) -> Option<String> {
    if tables().any(|table| table.name == key) {
        return Some(format!("it is a table of its own, [{key}]"));
    }
    let home = tables().find(|table| config::keys::has(table.keys, key))?;
    Some(format!("it belongs under [{}]", home.name))
}

/// The one variant of an experiment that cannot play several, and that all its engines must play.
pub(super) fn single_variant(
    experiment: &dyn Experiment,
    root: &Node,
    config: &Config,
) -> Result<Variant, ConfigError> {
    let variant = config.variants[0];
    if config.variants.len() > 1 {
        let command = experiment.command();
        let reason = format!("`{command}` takes one variant; give --set variants={variant}");
        return Err(root.blame("variants").error(reason));
    }
    if let Some(absent) = config.engines.iter().find(|engine| !engine.plays(variant)) {
        let table = root.blame(experiment.table().map_or("engine", |table| table.name));
        return Err(table.error(format!("the `variants` of {:?} lack {variant}", absent.name)));
    }
    Ok(variant)
}

/// The engine whose settings are varied: the one that `table` names, or else the only one besides the
/// anchor, or else the anchor. Levels that a calibration made do not count.
pub(super) fn base_engine<'a>(
    table: &Node,
    config: &'a Config,
) -> Result<&'a EngineConfig, ConfigError> {
    let named = table.read("engine", |node| find_engine(node, &config.engines))?;
    let mut others: Vec<usize> =
        (0..config.engines.len()).filter(|&index| Some(index) != config.anchor).collect();
    others.retain(|&index| config.stored_rating(&config.engines[index].name).is_none());
    let default = match others[..] {
        [] => config.anchor,
        [only] => Some(only),
        _ => None,
    };
    match named.or(default) {
        Some(index) => Ok(&config.engines[index]),
        None => Err(table.error(format!("[{}] needs an `engine` to start from", table.key))),
    }
}

pub(super) fn elo(node: &Node) -> Result<f64, ConfigError> {
    match node.number()? {
        elo if elo.abs() <= MAX_ELO => Ok(elo),
        _ => Err(node.must_be(&format!("from -{MAX_ELO} to {MAX_ELO} Elo"))),
    }
}

pub(super) fn elo_distance(node: &Node) -> Result<f64, ConfigError> {
    let elo = node.number()?;
    if (1.0..=2000.0).contains(&elo) { Ok(elo) } else { Err(node.must_be("from 1 to 2000 Elo")) }
}

/// The anchor and the engine of this name, in the order of the config.
pub(super) fn anchor_and(name: Option<String>, config: &Config) -> Vec<&EngineConfig> {
    let named = name.and_then(|name| config.engine_index(&name));
    let given = (0..config.engines.len()).filter(|&at| [config.anchor, named].contains(&Some(at)));
    given.map(|index| &config.engines[index]).collect()
}
