//! The `[[engine]]` tables: grids and names.

use std::path::Path;

use kriegbench_engine::Kind;

use super::tree::{Node, Value};
use super::{ConfigError, entrant};
use crate::Entrant;

pub(crate) const MAX_ENGINES: usize = 1000;
const MAX_NAME_LENGTH: usize = 200;

pub(super) const KEYS: &[&str] = &[
    "name",
    "kind",
    "level",
    "particles",
    "probe_fee",
    "deaf",
    "nodes",
    "blunder_rate",
    "salt",
    "variants",
    "depth",
    "movetime_ms",
    "tc",
    "margin_ms",
    "command",
    "args",
    "options",
    "dir",
    "env",
    "timeout_ms",
    "restart",
    "revision",
    "inputs",
];

/// The keys whose lists multiply into a grid, with what stands before their values in a name.
const AXES: &[(&str, &str)] = &[
    ("kind", ""),
    ("level", ""),
    ("particles", "p"),
    ("probe_fee", "fee"),
    ("deaf", "deaf"),
    ("nodes", "n"),
    ("depth", "d"),
    ("movetime_ms", "ms"),
    ("tc", "tc"),
    ("blunder_rate", "blunder"),
    ("salt", "salt"),
];

pub(super) fn read_name(node: &Node) -> Result<&str, ConfigError> {
    let name = node.text()?;
    if name.trim().is_empty()
        || name.contains(char::is_control)
        || name.chars().count() > MAX_NAME_LENGTH
    {
        return Err(
            node.must_be(&format!("1 to {MAX_NAME_LENGTH} characters on one line, without tabs"))
        );
    }
    Ok(name)
}

/// Whether any of `tables` makes a grid of particles or probe fees.
pub(super) fn has_grid(tables: &Node) -> bool {
    let is_list = |table: &Node, key| table.get(key).is_some_and(|axis| axis.items().len() > 1);
    tables.items().iter().any(|table| is_list(table, "particles") || is_list(table, "probe_fee"))
}

pub(super) fn read_all(tables: &[Node]) -> Result<Vec<Entrant>, ConfigError> {
    let tables = expand(tables)?;
    let entrants = tables.iter().map(entrant::read).collect::<Result<Vec<_>, _>>()?;
    let origin = |index: usize| &tables[index].get("name").unwrap_or(&tables[index]).origin;
    for (index, entrant) in entrants.iter().enumerate() {
        if let Some(first) = entrants[..index].iter().position(|other| other.name == entrant.name) {
            let (name, first) = (&entrant.name, origin(first));
            return Err(origin(index)
                .error(format!("duplicate engine name {name:?}, first used at {first}")));
        }
    }
    Ok(entrants)
}

/// One named table, with no lists on its axes, for each engine that `tables` describe.
pub(super) fn expand(tables: &[Node]) -> Result<Vec<Node>, ConfigError> {
    let mut expanded = Vec::new();
    for table in tables {
        table.expect_keys(KEYS)?;
        let axes: Vec<(&Node, &str)> =
            AXES.iter().filter_map(|&(key, prefix)| Some((table.get(key)?, prefix))).collect();
        if let Some((empty, _)) = axes.iter().find(|axis| axis.0.items().is_empty()) {
            return Err(empty.must_be("a value or a list of values"));
        }
        let size =
            axes.iter().fold(1, |size: usize, axis| size.saturating_mul(axis.0.items().len()));
        if size > MAX_ENGINES - expanded.len() {
            return Err(table
                .error(format!("this takes the config past the limit of {MAX_ENGINES} engines")));
        }
        for index in 0..size {
            expanded.push(grid_member(table, &axes, index)?);
        }
    }
    Ok(expanded)
}

/// A given name, or a program's, grows by the values that come from lists. A made name holds all given values.
fn grid_member(
    table: &Node,
    axes: &[(&Node, &str)],
    mut index: usize,
) -> Result<Node, ConfigError> {
    let given = table.read("name", read_name)?;
    let mut member = table.clone();
    let mut parts = Vec::new();
    for &(axis, prefix) in axes.iter().rev() {
        let item = &axis.items()[index % axis.items().len()];
        index /= axis.items().len();
        *member.entry(item.clone())? = item.clone();
        let part = match &item.value {
            Value::Integer(integer) => format!("{prefix}{integer}"),
            Value::Float(float) => format!("{prefix}{float}"),
            Value::Text(text) => format!("{prefix}{}", text.trim().to_lowercase()),
            Value::Boolean(flag) => if *flag { prefix } else { "hearing" }.to_owned(),
            Value::List(_) | Value::Table(_) => {
                return Err(item.must_be("a value or a list of values"));
            }
        };
        if (given.is_none() && table.get("command").is_none())
            || matches!(axis.value, Value::List(_))
        {
            parts.push(part);
        }
    }
    let program = table
        .read("command", Node::text)?
        .and_then(|command| Path::new(command).file_stem()?.to_str());
    parts.extend(given.or(program).map(str::to_owned));
    parts.reverse();
    let name = if parts.is_empty() { Kind::Builtin.name().to_owned() } else { parts.join("-") };
    member.entry(Node::text_node("name", "", &table.origin))?.value = Value::Text(name);
    Ok(member)
}
