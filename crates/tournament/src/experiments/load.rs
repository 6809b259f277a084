//! Reading a config for an experiment.

use std::path::Path;

use super::{ALL, Experiment, TableSpec};
use crate::config::{self, Config, Node, Override};
use crate::error::ConfigError;
use crate::game::Variant;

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

fn tables() -> impl Iterator<Item = TableSpec> {
    ALL.iter().filter_map(|experiment| experiment.table())
}

/// A hint for a key of an experiment that stands in the wrong place.
fn table_of_key(key: &str) -> Option<String> {
    if tables().any(|table| table.name == key) {
        return Some(format!("it is a table of its own, [{key}]"));
    }
    let home = tables().find(|table| table.keys.contains(&key))?;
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
    if let Some(absent) = config.engines.iter().find(|entrant| !entrant.plays(variant)) {
        let table = root.blame(experiment.table().map_or("engine", |table| table.name));
        return Err(table.error(format!("the `variants` of {:?} lack {variant}", absent.name)));
    }
    Ok(variant)
}
