//! `-engine` and `-each`, as an `[[engine]]` table.

use std::collections::HashMap;
use std::path::Path;

use kriegbench_tournament::ConfigError;
use kriegbench_tournament::config::{Node, Origin, Value};

use super::flags::{Flag, Flags};

/// A table for each `-engine`. The second of one name gets `_2`, and so on.
pub(crate) fn tables(flags: &Flags<'_>) -> Result<Vec<Node>, ConfigError> {
    let mut tables = Vec::new();
    let mut counts = HashMap::new();
    for flag in flags.all("-engine") {
        let mut table = table(flag, flags.all("-each"))?;
        let name = table.blame("name").text()?.to_owned();
        let count = counts.entry(name.clone()).or_insert(0);
        *count += 1;
        if *count > 1 {
            table.set(Node::text_node("name", &format!("{name}_{count}"), &flag.origin()))?;
        }
        tables.push(table);
    }
    Ok(tables)
}

/// As in fastchess, `-each` has the last word.
fn table<'a>(own: Flag<'a>, shared: impl Iterator<Item = Flag<'a>>) -> Result<Node, ConfigError> {
    let mut table = Node::empty_table("engine", &own.origin());
    table.set(Node::from_argument("margin_ms", "0", &own.origin()))?;
    for flag in std::iter::once(own).chain(shared) {
        for word in flag.words {
            apply(word, &Origin::Named(format!("{} {word}", flag.name)), &mut table)?;
        }
    }
    if table.get("tc").is_some() && table.get("movetime_ms").is_some() {
        return Err(table.blame("movetime_ms").error("an engine takes `tc` or `st`, not both"));
    }
    let command = table.get("command").ok_or_else(|| table.error("`cmd` is missing"))?.text()?;
    let stem = Path::new(command).file_stem().unwrap_or_default().to_string_lossy();
    let default_name = Node::text_node("name", &stem, &own.origin());
    table.entry(default_name)?;
    Ok(table)
}

/// Sets the key of `table` that one `key=value` word stands for.
fn apply(word: &str, origin: &Origin, table: &mut Node) -> Result<(), ConfigError> {
    let (key, value) = word.split_once('=').ok_or_else(|| origin.error("expected KEY=VALUE"))?;
    let as_text = |key| Node::text_node(key, value, origin);
    let as_typed = |key| Node::from_argument(key, value, origin);
    let node = match key {
        "tc" if value == "inf" || value == "infinite" => {
            table.remove(key);
            return Ok(());
        }
        "proto" if value == "uci" => return Ok(()),
        "name" | "dir" | "tc" => as_text(key),
        "cmd" => as_text("command"),
        "nodes" | "depth" | "timeout_ms" => as_typed(key),
        "plies" => as_typed("depth"),
        "timemargin" => as_typed("margin_ms"),
        "restart" => {
            let mode = as_text(key).choice(&["on", "off", "auto"], |name| name)?;
            Node::new(key, Value::Boolean(mode == "on"), origin)
        }
        "st" => match value.trim_end_matches('s').parse::<f64>() {
            Ok(seconds) if seconds > 0.0 => {
                Node::new("movetime_ms", Value::Integer((seconds * 1000.0).round() as i128), origin)
            }
            _ => return Err(as_text(key).must_be("a number of seconds")),
        },
        "args" => {
            // On Windows a backslash is part of a path, and escapes nothing.
            let line = if cfg!(windows) { value.replace('\\', r"\\") } else { value.to_owned() };
            let words = shlex::split(&line);
            let words = words.ok_or_else(|| origin.error("a quotation mark is never closed"))?;
            let items = words.iter().map(|word| Node::text_node(key, word, origin));
            Node::new(key, Value::List(items.collect()), origin)
        }
        _ => {
            let name = key.strip_prefix("option.");
            let name = name.ok_or_else(|| origin.error("this is not supported"))?;
            return table.entry(Node::empty_table("options", origin))?.set(as_text(name));
        }
    };
    table.set(node)
}
