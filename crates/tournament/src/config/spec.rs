//! An engine on one line: `particles=64,probe_fee=20`, `cadet`, `command=stockfish,depth=3`.

use kriegbench_engine::{Kind, Level, REVISION};
use kriegbench_game::{EngineConfig, PlayerKind};
use serde_json::{Map, Value as Json};

use super::error::{ConfigError, Origin, suggest};
use super::settings::REVISION_KEY;
use super::text::inline_toml;
use super::tree::{Node, Value, split_list};
use super::{engine, grid, paths, top_level};

/// Reads a spec. An error is blamed on `argument`.
pub fn read(argument: &str, spec: &str) -> Result<EngineConfig, ConfigError> {
    engine::read(&table(argument, spec)?)
}

/// The spec that gives this engine in any release, whatever its levels and defaults are. Paths
/// that were given as relative are relative to the folder in which the command was run.
pub fn write(engine: &EngineConfig) -> String {
    join(engine::write_settings(&paths::with_relative_paths(engine, None)))
}

/// The spec that gives this engine in this release, which needs no revision if that is the newest.
pub fn write_short(engine: &EngineConfig) -> String {
    let mut settings = engine::write_settings(&paths::with_relative_paths(engine, None));
    if engine::revision_of(engine) == Some(REVISION) {
        settings.shift_remove(REVISION_KEY);
    }
    join(settings)
}

fn join(settings: Map<String, Json>) -> String {
    let is_plain = |mark: char| mark.is_alphanumeric() || "/._+-".contains(mark);
    let mut parts = Vec::new();
    for (key, value) in settings {
        parts.push(match value.as_str() {
            Some(text) if text.chars().all(is_plain) => format!("{key}={text}"),
            _ => format!("{key}={}", inline_toml(&value)),
        });
    }
    parts.join(",")
}

/// The named table of a spec.
pub fn table(argument: &str, spec: &str) -> Result<Node, ConfigError> {
    let origin = Origin::Named(format!("{argument} {spec}"));
    let mut table = Node::empty_table("engine", &origin);
    for part in split_list(spec) {
        let (key, value) = match part.split_once('=') {
            Some((key, value)) => (key.trim(), value),
            None => (key_of_word(part, &origin)?, part),
        };
        let (parent, key) = match key.split_once('.') {
            Some((parent, key)) => (table.entry(Node::empty_table(parent, &origin))?, key),
            None => (&mut table, key),
        };
        if parent.get(key).is_some() {
            return Err(origin.error(format!("`{key}` is given twice")));
        }
        parent.set(Node::from_argument(key, value, &origin))?;
    }
    match <[Node; 1]>::try_from(grid::expand(&[table]).map_err(top_level::with_hint)?) {
        Ok([table]) => Ok(table),
        Err(_) => Err(origin.error("a spec is one engine, so it cannot be a grid")),
    }
}

/// The name of the engine that `text` means. That is one of the engines of `root`, or else the one
/// of which `text` is the spec, which is then added to them.
pub fn find_or_add(root: &mut Node, argument: &str, text: &str) -> Result<String, ConfigError> {
    let origin = Origin::Named(argument.to_owned());
    let engines = root.entry(Node::new("engine", Value::List(Vec::new()), &origin))?;
    let mut tables = grid::expand(engines.items())?;
    let names: Vec<&str> = tables.iter().map(grid::name_of).collect();
    if names.contains(&text) {
        return Ok(text.to_owned());
    }
    let added = match table(argument, text) {
        Err(_) if !names.is_empty() && !text.contains('=') => {
            let hint = suggest(text, &names);
            let reason = format!("no engine, level or kind is called {text:?}; {hint}");
            return Err(origin.error(reason));
        }
        added => added?,
    };
    let name = grid::name_of(&added).to_owned();
    if let Some(namesake) = tables.iter().find(|table| grid::name_of(table) == name) {
        if engine::read(namesake)? == engine::read(&added)? {
            return Ok(name);
        }
        return Err(origin.error(format!("another engine is called {name:?}; add name=NAME")));
    }
    tables.push(added);
    engines.value = Value::List(tables);
    Ok(name)
}

/// The key that a bare word is the value of: `level` or `kind`.
fn key_of_word(word: &str, origin: &Origin) -> Result<&'static str, ConfigError> {
    let levels: Vec<&str> = Level::ALL.iter().map(|level| level.name).collect();
    let kinds: Vec<&str> = Kind::ALL.iter().map(|kind| kind.name()).chain(["human"]).collect();
    let is_among = |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(word));
    if is_among(&levels) {
        Ok("level")
    } else if is_among(&kinds) || is_among(&[PlayerKind::DRIVER]) {
        Ok("kind")
    } else {
        let hint = suggest(word, &[levels, kinds].concat());
        Err(origin.error(format!(
            "{word:?} is not a built-in level or kind, KEY=VALUE or a name in --config; {hint}"
        )))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_may_mix_bare_words_with_quoted_ones_that_hold_commas() {
        let engine = read("engine", "command=x,args=[engine,\"a=1,b=2\"]").unwrap();
        assert_eq!(engine.external().unwrap().program.args, ["engine", "a=1,b=2"]);
    }
}
