//! An experiment's table of the config, and what several of them read alike.

use std::borrow::Cow;

use kriegbench_game::{EngineConfig, Variant};
use kriegbench_tournament::config::{Node, Origin, find_engine, schema};
use kriegbench_tournament::{Config, ConfigError};
use schemars::JsonSchema;
use serde_json::Value as Json;

/// The widest step or margin that a table may ask for, in Elo.
pub(crate) const MAX_ELO_DISTANCE: f64 = 2000.0;

/// A table of the config file, such as `[sprt]`.
#[derive(Clone, Copy)]
pub struct TableSpec {
    pub(crate) name: &'static str,
    pub(crate) schema: fn() -> Json,
}

impl TableSpec {
    /// The table whose keys are the fields of `T`. An editor shows their doc comments, and its own.
    pub(crate) const fn new<T: JsonSchema>(name: &'static str) -> Self {
        Self { name, schema: schema::of::<T> }
    }

    /// This table of `config`. One that is left out is empty.
    pub(crate) fn of(self, config: &Config) -> Cow<'_, Node> {
        let empty = || Node::empty_table(self.name, &Origin::Named(config.name.clone()));
        config.experiment.table(self.name).map_or_else(|| Cow::Owned(empty()), Cow::Borrowed)
    }

    /// Checks that this table of `root` has none but its own keys.
    pub(crate) fn check_keys(self, root: &Node) -> Result<(), ConfigError> {
        root.table(self.name).expect_keys(&schema::keys(&(self.schema)())).map(drop)
    }
}

/// The one variant of an experiment that cannot play several, and that all its engines must play.
pub(crate) fn single_variant(
    command: &str,
    table: TableSpec,
    root: &Node,
    config: &Config,
) -> Result<Variant, ConfigError> {
    let variant = config.variants[0];
    if config.variants.len() > 1 {
        let reason = format!("`{command}` takes one variant; give --set variants={variant}");
        return Err(root.blame("variants").error(reason));
    }
    if let Some(absent) = config.engines.iter().find(|engine| !engine.plays(variant)) {
        let table = root.blame(table.name);
        return Err(table.error(format!("the `variants` of {:?} lack {variant}", absent.name)));
    }
    Ok(variant)
}

/// The engine whose settings are varied: the one that `table` names, or else the only one besides the
/// anchor, or else the anchor. Levels that a calibration made do not count.
pub(crate) fn base_engine<'a>(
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

/// The anchor and the engine of this name, in the order of the config.
pub(crate) fn anchor_and(name: Option<String>, config: &Config) -> Vec<&EngineConfig> {
    let named = name.and_then(|name| config.engine_index(&name));
    let given = (0..config.engines.len()).filter(|&at| [config.anchor, named].contains(&Some(at)));
    given.map(|index| &config.engines[index]).collect()
}
