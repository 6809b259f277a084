//! An engine's `env`. A value is given as it is, and is written as `{ digest = "…" }`.

use kriegbench_game::Variable;
use serde_json::{Value as Json, json};

use super::error::{ConfigError, Origin};
use super::schema;
use super::tree::{Node, Value};

const KEY: &str = "env";
const DIGEST: &str = "digest";
/// Each digest takes some hundredths of a second.
const MAX_VARIABLES: usize = 256;

pub(super) fn read(table: &Node) -> Result<Vec<Variable>, ConfigError> {
    // `must_be` would quote what was given.
    let Value::Table(entries) = &table.value else {
        let reason = "`env` must be a table, with quotation marks as in { NAME = \"value\" }";
        return Err(table.error(reason));
    };
    if entries.len() > MAX_VARIABLES {
        return Err(table.error(format!("`env` has a limit of {MAX_VARIABLES} variables")));
    }
    entries.iter().map(read_variable).collect()
}

fn read_variable(entry: &Node) -> Result<Variable, ConfigError> {
    if let Some(digest) = entry.read(DIGEST, Node::text)? {
        return Ok(Variable { name: entry.key.clone(), digest: digest.to_owned() });
    }
    let value = entry.word()?;
    if entry.key.contains(char::is_control) || value.contains(char::is_control) {
        return Err(entry.error("the names and values of `env` must be on one line"));
    }
    let file = match &entry.origin {
        Origin::At(source, _) => dunce::canonicalize(&source.name).ok(),
        Origin::Named(_) => None,
    };
    Ok(Variable::seal(&entry.key, &value, file))
}

pub fn write(variables: &[Variable]) -> Json {
    variables.iter().map(|each| (each.name.as_str(), json!({ DIGEST: each.digest }))).collect()
}

pub(super) fn schema(value: &Json) -> Json {
    let digest = schema::described(schema::of::<String>(), "The value is in the environment");
    schema::map_of(&json!({ "anyOf": [value, schema::table_of(&json!({ DIGEST: digest }))] }))
}

/// Puts digests in the place of the values of each `env` below `node`. An experiment's table is stored
/// as it is given, and may list engines' keys too, as a calibration's levels do.
pub fn seal_all(node: &mut Node) -> Result<(), ConfigError> {
    let has_engines = node.key == "engine" || matches!(node.value, Value::List(_));
    for item in node.items_mut() {
        if has_engines && let Some(table) = item.get_mut(KEY) {
            *table = Node::from_json(KEY, &write(&read(table)?), &table.origin);
        } else if let Value::Table(entries) = &mut item.value {
            entries.iter_mut().try_for_each(seal_all)?;
        }
    }
    Ok(())
}
