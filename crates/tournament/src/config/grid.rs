//! The `[[engine]]` tables: lists of values multiply into grids, and each engine gets a name.

use std::collections::HashMap;
use std::path::Path;

use kriegbench_engine::Kind;

use super::error::ConfigError;
use super::settings::{self, REVISION_KEY, SETTINGS};
use super::tree::{Node, Value};

pub const MAX_ENGINES: usize = 1000;
pub const MAX_NAME_LENGTH: usize = 200;

/// The values that one table gives for a key or an option that can make a grid.
struct Axis<'a> {
    values: &'a Node,
    /// What stands before a value in a name.
    prefix: String,
    is_option: bool,
}

pub fn read_name(node: &Node) -> Result<&str, ConfigError> {
    let name = node.text()?;
    if name.trim().is_empty()
        || name.contains(char::is_control)
        || name.chars().count() > MAX_NAME_LENGTH
    {
        let form = format!("1 to {MAX_NAME_LENGTH} characters on one line, without tabs");
        return Err(node.must_be(&form));
    }
    Ok(name)
}

/// The name in a table, or nothing if it has none yet.
pub(super) fn name_of(table: &Node) -> &str {
    table.get("name").and_then(|name| name.text().ok()).unwrap_or_default()
}

/// Checks that no two of the expanded `tables` have one name.
pub(super) fn check_names(tables: &[Node]) -> Result<(), ConfigError> {
    let mut origins = HashMap::new();
    for table in tables {
        let name = name_of(table);
        let origin = &table.get("name").unwrap_or(table).origin;
        if let Some(first) = origins.insert(name, origin) {
            let reason = format!("duplicate engine name {name:?}, first used at {first}");
            return Err(origin.error(reason));
        }
    }
    Ok(())
}

/// One named table, with no lists on its axes, for each engine that `tables` describe.
pub(super) fn expand(tables: &[Node]) -> Result<Vec<Node>, ConfigError> {
    let keys = settings::keys();
    let mut expanded = Vec::new();
    for table in tables {
        table.expect_keys(&keys)?;
        let axes = axes_of(table)?;
        let lengths = axes.iter().map(|axis| axis.values.items().len());
        let size = lengths.fold(1, usize::saturating_mul);
        if size > MAX_ENGINES - expanded.len() {
            let reason = format!("this takes the config past the limit of {MAX_ENGINES} engines");
            return Err(table.error(reason));
        }
        for index in 0..size {
            expanded.push(member(table, &axes, index)?);
        }
    }
    Ok(expanded)
}

/// The keys in the order of their names, and then the options that are lists, as they were given.
fn axes_of(table: &Node) -> Result<Vec<Axis<'_>>, ConfigError> {
    let mut keys: Vec<_> =
        SETTINGS.iter().filter_map(|setting| table.get(setting.key).zip(setting.grid)).collect();
    keys.sort_by_key(|(_, naming)| naming.order);
    let mut axes = Vec::new();
    for (values, naming) in keys {
        axes.push(Axis { values, prefix: naming.prefix.to_owned(), is_option: false });
    }
    for values in table.get("options").map_or(&[][..], Node::entries) {
        if matches!(values.value, Value::List(_)) {
            let prefix = values.key.to_lowercase().replace(char::is_whitespace, "");
            axes.push(Axis { values, prefix, is_option: true });
        }
    }
    match axes.iter().find(|axis| axis.values.items().is_empty()) {
        Some(empty) => Err(empty.values.must_be("a value or a list of values")),
        None => Ok(axes),
    }
}

/// The engine with this index in the grid, whose last axis runs fastest.
///
/// A given name, or a program's, grows by the values that come from lists. Without one, the name is
/// made of all given values, but for a lone revision: stating that must rename no engine.
fn member(table: &Node, axes: &[Axis<'_>], mut index: usize) -> Result<Node, ConfigError> {
    let command = table.read("command", Node::text)?;
    let program = command.and_then(|command| Path::new(command).file_stem()?.to_str());
    let stem = table.read("name", read_name)?.or(program);

    let mut member = table.clone();
    let mut parts = Vec::new();
    for axis in axes.iter().rev() {
        let items = axis.values.items();
        let item = &items[index % items.len()];
        index /= items.len();
        match member.get_mut("options") {
            Some(options) if axis.is_option => options.set(item.clone())?,
            _ => member.set(item.clone())?,
        }
        let part = name_part(item, axis)?;
        let is_list = matches!(axis.values.value, Value::List(_));
        if is_list || (stem.is_none() && item.key != REVISION_KEY) {
            parts.push(part);
        }
    }
    parts.extend(stem.map(str::to_owned));
    parts.reverse();
    let name = if parts.is_empty() { Kind::Builtin.name().to_owned() } else { parts.join("-") };
    member.entry(Node::text_node("name", "", &table.origin))?.value = Value::Text(name);
    Ok(member)
}

fn name_part(item: &Node, axis: &Axis<'_>) -> Result<String, ConfigError> {
    let prefix = &axis.prefix;
    match &item.value {
        Value::Integer(integer) => Ok(format!("{prefix}{integer}")),
        Value::Float(float) => Ok(format!("{prefix}{float}")),
        Value::Text(text) if axis.is_option => Ok(format!("{prefix}_{}", text.trim())),
        Value::Text(text) => Ok(format!("{prefix}{}", text.trim().to_lowercase())),
        Value::Boolean(true) => Ok(prefix.to_owned()),
        Value::Boolean(false) if item.key == "deaf" => Ok("hearing".to_owned()),
        Value::Boolean(false) => Ok(format!("no{prefix}")),
        Value::List(_) | Value::Table(_) => Err(item.must_be("a value or a list of values")),
    }
}
