//! An engine with some of its settings changed.

use std::sync::atomic::AtomicBool;

use super::error::ConfigError;
use super::grid::MAX_NAME_LENGTH;
use super::{Node, Origin, engine};
use kriegbench_game::{EngineConfig, Error, PlayerFactory, Variant, seed};
use serde_json::{Map, Value as Json};

use super::parameter::Parameter;

/// So many steps of whole numbers serve even an option that takes fractions.
const ENOUGH_STEPS: f64 = 20.0;

/// `base` with the `fixed` keys, and with a value for each of some parameters. Its name tells it from
/// every other variation. An error is blamed on `origin`.
pub fn of<'a>(
    base: &EngineConfig,
    fixed: &Map<String, Json>,
    values: impl IntoIterator<Item = (&'a Parameter, f64)>,
    origin: &Origin,
) -> Result<EngineConfig, ConfigError> {
    let mut changes = fixed.clone();
    for (parameter, value) in values {
        let value = parameter.to_json(value);
        let Some(option) = parameter.option() else {
            changes.insert(parameter.key.clone(), value);
            continue;
        };
        let Json::Object(options) = changes.entry("options").or_insert(Map::new().into()) else {
            return Err(origin.error("`options` must be a table"));
        };
        options.insert(option.to_owned(), value);
    }
    changes.sort_keys();

    let mut settings = engine::write_settings(base);
    let mut words = vec![base.name.clone()];
    for (key, change) in changes {
        let setting = settings.entry(&key).or_insert(Json::Null);
        match change {
            // A table, such as the options, keeps the entries that are not changed.
            Json::Object(entries) if setting.is_object() || setting.is_null() => {
                for (name, value) in entries {
                    words.push(format!("{name}={value}"));
                    setting[&name] = value;
                }
            }
            _ => {
                words.push(format!("{key}={change}"));
                *setting = change;
            }
        }
    }
    let variation = engine::read(&Node::from_json("engine", &settings.into(), origin))?;
    Ok(EngineConfig { name: shortened(words.join(" ").replace('"', "")), ..variation })
}

/// A name that is too long for a config ends in a hash instead.
fn shortened(name: String) -> String {
    if name.chars().count() <= MAX_NAME_LENGTH {
        return name;
    }
    let hash = format!(" {:016x}", seed::hash(&[name.as_bytes()]));
    name.chars().take(MAX_NAME_LENGTH - hash.len()).chain(hash.chars()).collect()
}

/// Checks that `parameter`, whose range gives these two `ends`, can change a game of `variant`.
pub fn check_effect(
    parameter: &Parameter,
    ends: [EngineConfig; 2],
    variant: Variant,
    table: &Node,
) -> Result<(), ConfigError> {
    let [low, high] = ends.map(|end| engine::play_signature(&end, variant));
    if low.is_none() || low != high {
        return Ok(());
    }
    let key = &parameter.key;
    Err(table.error(format!("`{key}` has no effect in {variant}, so it cannot be varied there")))
}

/// Starts `engine`, if it is external, so that a value which it refuses is found before any game. So is
/// a range such as `[0, 1]` for an option that takes fractions, of which only the ends would be tried.
pub fn probe<'a>(
    engine: &EngineConfig,
    parameters: impl IntoIterator<Item = &'a Parameter>,
    variants: &[Variant],
    stop: &AtomicBool,
) -> Result<(), Error> {
    let factory = PlayerFactory::new(stop, None);
    let Some(external) = engine.external() else {
        return factory.probe(engine, variants).map(drop);
    };
    let too_coarse = factory.probe_external(engine, external, variants, |running| {
        parameters.into_iter().find(|parameter| {
            parameter.is_whole
                && (parameter.range[1] - parameter.range[0]).abs() < ENOUGH_STEPS
                && parameter.option().is_some_and(|name| running.takes_fractions(name))
        })
    })?;
    let Some(Parameter { key, range: [first, last], .. }) = too_coarse.flatten() else {
        return Ok(());
    };
    Err(Error::Config(format!(
        "{key} takes fractions, but its range [{first}, {last}] gives only whole numbers; \
         write it as [{first:.1}, {last:.1}]"
    )))
}
