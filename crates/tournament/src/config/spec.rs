//! An engine on one line: `particles=64,probe_fee=20`, `cadet`, `command=stockfish,depth=3`.

use kriegbench_engine::{Kind, Level};
use serde_json::Value as Json;

use super::tree::Node;
use super::{ConfigError, engines, entrant};
use crate::Entrant;
use crate::error::{Origin, suggest};

impl Entrant {
    /// Reads a spec: an engine's keys on one line, a level or a kind. An error is blamed on `argument`.
    ///
    /// # Errors
    /// If a key or a value is wrong, or the spec is a grid.
    pub fn from_spec(argument: &str, spec: &str) -> Result<Self, ConfigError> {
        entrant::read(&table(argument, spec)?)
    }

    /// The `[[engine]]` table that gives this engine.
    pub fn to_toml(&self) -> String {
        format!("[[engine]]\n{}", toml_lines(&self.to_json()))
    }

    /// The spec that gives this engine in any release, whatever its levels and defaults are.
    pub fn spec(&self) -> String {
        let parts = self.settings_json().into_iter().map(|(key, value)| match value.as_str() {
            Some(text)
                if text.chars().all(|mark| mark.is_alphanumeric() || "/._+-".contains(mark)) =>
            {
                format!("{key}={text}")
            }
            _ => format!("{key}={}", inline_toml(&value)),
        });
        parts.collect::<Vec<_>>().join(",")
    }
}

/// A line for each of the keys of `table` that has a value.
pub(super) fn toml_lines(table: &Json) -> String {
    let entries = table.as_object().into_iter().flatten().filter(|entry| !entry.1.is_null());
    entries.map(|(key, value)| format!("{key} = {}\n", inline_toml(value))).collect()
}

/// JSON's strings, numbers and lists are TOML's too.
fn inline_toml(value: &Json) -> String {
    if let Json::Array(items) = value {
        return format!("[{}]", items.iter().map(inline_toml).collect::<Vec<_>>().join(","));
    }
    let Some(entries) = value.as_object() else { return value.to_string() };
    let entries: Vec<String> = entries
        .iter()
        .map(|(key, value)| format!("{}={}", Json::from(key.as_str()), inline_toml(value)))
        .collect();
    format!("{{{}}}", entries.join(","))
}

/// The named table of a spec.
pub(crate) fn table(argument: &str, spec: &str) -> Result<Node, ConfigError> {
    let origin = Origin::Named(format!("{argument} {spec}"));
    let mut table = Node::empty_table("engine", &origin);
    for part in split(spec).map(str::trim) {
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
        parent.entry(Node::from_argument(key, value, &origin))?;
    }
    match <[Node; 1]>::try_from(engines::expand(&[table])?) {
        Ok([table]) => Ok(table),
        Err(_) => Err(origin.error("a spec is one engine, so it cannot be a grid")),
    }
}

/// Splits at the commas that are outside brackets and quotation marks.
fn split(spec: &str) -> impl Iterator<Item = &str> {
    let (mut depth, mut is_quoted, mut is_escaped) = (0, false, false);
    spec.split(move |mark| {
        match mark {
            _ if std::mem::take(&mut is_escaped) => {}
            '\\' if is_quoted => is_escaped = true,
            '"' => is_quoted = !is_quoted,
            '[' | '{' if !is_quoted => depth += 1,
            ']' | '}' if !is_quoted => depth -= 1,
            _ => {}
        }
        mark == ',' && depth == 0 && !is_quoted
    })
}

/// Whether a bare word is a level or a kind.
fn key_of_word(word: &str, origin: &Origin) -> Result<&'static str, ConfigError> {
    let levels = Level::ALL.iter().map(|level| (level.name, "level"));
    let words: Vec<_> = levels
        .chain(Kind::ALL.iter().map(|kind| (kind.name(), "kind")))
        .chain([("human", "kind")])
        .collect();
    words.iter().find(|entry| entry.0.eq_ignore_ascii_case(word)).map(|entry| entry.1).ok_or_else(
        || {
            let hint = suggest(word, &words.iter().map(|entry| entry.0).collect::<Vec<_>>());
            origin.error(format!("{word:?} is not a level, a kind or KEY=VALUE; {hint}"))
        },
    )
}
