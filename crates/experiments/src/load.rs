//! Reading a config, which may have the table of any experiment.

use std::path::Path;

use kriegbench_tournament::config::{self, Node, top_level};
use kriegbench_tournament::{Config, ConfigError, Override};
use serde_json::Value as Json;

use crate::experiment::Experiment;
use crate::registry::{ALL, Row};
use crate::table::TableSpec;

/// Reads the file at `path`, or standard input for `-`, for the experiment `E`.
pub fn load<E: Experiment>(path: &Path, overrides: &[Override]) -> Result<Config, ConfigError> {
    resolve::<E>(config::read_file(path)?, path, overrides)
}

/// The same for a `file` that has been parsed.
pub fn resolve<E: Experiment>(
    file: Node,
    path: &Path,
    overrides: &[Override],
) -> Result<Config, ConfigError> {
    of_tree::<E>(&assemble(file, path, overrides)?, path)
}

/// The same for the `root` that [`assemble`] gave.
pub fn of_tree<E: Experiment>(root: &Node, path: &Path) -> Result<Config, ConfigError> {
    config_for(&Row::of::<E>(), root, path)
}

/// The tree of `file`, with its includes and `overrides` applied.
pub fn assemble(file: Node, path: &Path, overrides: &[Override]) -> Result<Node, ConfigError> {
    let names: Vec<&str> = tables().map(|table| table.name).collect();
    config::assemble(file, path, overrides, &names).map_err(with_hint)
}

/// The config with which `experiment` plays the assembled `root`.
pub(crate) fn config_for(
    experiment: &Row,
    root: &Node,
    path: &Path,
) -> Result<Config, ConfigError> {
    let read = || {
        let mut config = Config::read(root, path)?;
        // One file may serve several commands, and a mistake in it is told by each of them.
        for other in ALL.iter().filter(|other| other.is_in(root)) {
            (other.read_table)(root, &mut config)?;
        }
        experiment.name.clone_into(&mut config.experiment.name);
        match experiment.table {
            Some(own) => config.experiment.tables.retain(|table| table.key == own.name),
            None => check_not_meant_for_another(root, &config)?,
        }
        (experiment.configure)(root, &mut config)?;
        Ok(config)
    };
    read().map_err(with_hint)
}

pub(crate) fn tables() -> impl Iterator<Item = TableSpec> {
    ALL.iter().filter_map(|experiment| experiment.table)
}

/// A file with one engine makes no tournament, but its tables may tell which command it is for.
fn check_not_meant_for_another(root: &Node, config: &Config) -> Result<(), ConfigError> {
    let count = config.engines.len();
    match ALL.iter().find(|other| other.is_in(root)) {
        Some(meant) if count < 2 => Err(root.blame("engine").error(format!(
            "a tournament needs at least two engines, and this has {count}; use `{}` for this config",
            meant.command
        ))),
        _ => Ok(()),
    }
}

/// The schema of a file that has the tables of all experiments.
pub(crate) fn file_schema() -> Json {
    let mut file = top_level::SCHEMA.clone();
    for table in tables() {
        file["properties"][table.name] = (table.schema)();
    }
    file
}

/// Says where a key belongs, if the error is that it stands elsewhere.
fn with_hint(error: ConfigError) -> ConfigError {
    error.with_hint_for_key(|key| top_level::hint_for_key(key, &file_schema()))
}
