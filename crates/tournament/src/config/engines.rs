//! The `[[engine]]` tables: grids, names and settings.

use kriegbench_engine::{Kind, Level, Settings};
use serde_json::{Map, Value as Json, json};

use super::ConfigError;
use super::error::{Origin, suggest};
use super::tree::{Node, Value};
use crate::Variant;

const MAX_ENGINES: usize = 1000;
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
];

/// The keys whose lists multiply into a grid, with what stands before their values in a name.
const AXES: &[(&str, &str)] = &[
    ("kind", ""),
    ("level", ""),
    ("particles", "p"),
    ("probe_fee", "fee"),
    ("deaf", "deaf"),
    ("nodes", "n"),
    ("blunder_rate", "blunder"),
    ("salt", "salt"),
];

/// An engine of a tournament.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Entrant {
    /// Its name, which is the user's text and has no control characters.
    pub name: String,
    /// How it plays.
    pub settings: Settings,
    /// The variants that it plays. `None` for all.
    pub variants: Option<Vec<Variant>>,
}

impl Entrant {
    /// Reads a spec: an engine's keys on one line (`particles=64,probe_fee=20`), a level or a kind.
    /// An error is blamed on `argument`.
    ///
    /// # Errors
    /// If a key or a value is wrong, or the spec is a grid.
    pub fn from_spec(argument: &str, spec: &str) -> Result<Self, ConfigError> {
        let origin = Origin::Named(format!("{argument} {spec}"));
        if spec.contains('[') {
            return Err(origin.error("a spec is one engine, so its values cannot be lists"));
        }
        let mut table = Node::empty_table("engine", &origin);
        for part in spec.split(',').map(str::trim) {
            let node = match part.split_once('=') {
                Some((key, name)) if key.trim() == "name" => {
                    Node::text_node("name", name.trim(), &origin)
                }
                Some((key, value)) => Node::from_argument(key.trim(), value, &origin),
                None => Node::text_node(key_of_word(part, &origin)?, part, &origin),
            };
            if table.get(&node.key).is_some() {
                return Err(origin.error(format!("`{}` is given twice", node.key)));
            }
            table.entry(node)?;
        }
        Self::read(&expand(&[table])?[0])
    }

    /// The spec that gives these settings in any release, whatever its levels and defaults are.
    pub fn spec(settings: &Settings) -> String {
        let entries = settings_json(settings);
        let parts = entries
            .iter()
            .map(|(key, value)| format!("{key}={}", value.to_string().trim_matches('"')));
        parts.collect::<Vec<_>>().join(",")
    }

    pub(crate) fn plays(&self, variant: Variant) -> bool {
        self.variants.as_ref().is_none_or(|variants| variants.contains(&variant))
    }

    pub(super) fn to_json(&self) -> Json {
        let mut entries = Map::from_iter([("name".to_owned(), json!(self.name))]);
        entries.extend(settings_json(&self.settings));
        if let Some(variants) = &self.variants {
            entries.insert(
                "variants".to_owned(),
                variants.iter().map(|variant| variant.name()).collect(),
            );
        }
        entries.into()
    }

    /// Reads a table that [`expand`] gave.
    fn read(table: &Node) -> Result<Self, ConfigError> {
        let level = table.read("level", |node| node.choice(Level::ALL, |level| level.name))?;
        let mut settings = level.map(|level| level.settings).unwrap_or_default();
        settings.kind =
            table.read("kind", |node| node.choice(Kind::ALL, Kind::name))?.unwrap_or(settings.kind);
        let mut strength_keys = AXES.iter().filter(|axis| !matches!(axis.0, "kind" | "salt"));
        if let Some(node) = strength_keys
            .find_map(|axis| table.get(axis.0))
            .filter(|_| settings.kind != Kind::Builtin)
        {
            let kind = settings.kind.name();
            return Err(
                node.error(format!("`{}` does not apply to the fixed baseline `{kind}`", node.key))
            );
        }
        let count = |key, range| table.read(key, |node| node.integer(range));
        settings.particles =
            count("particles", 1..=Settings::MAX_PARTICLES)?.unwrap_or(settings.particles);
        settings.probe_fee =
            count("probe_fee", 0..=Settings::MAX_PROBE_FEE)?.unwrap_or(settings.probe_fee);
        settings.deaf = table.read("deaf", Node::boolean)?.unwrap_or(settings.deaf);
        settings.nodes = count("nodes", 1..=Settings::MAX_NODES)?.unwrap_or(settings.nodes);
        settings.blunder_rate =
            table.read("blunder_rate", Node::share)?.unwrap_or(settings.blunder_rate);
        settings.salt = table.read("salt", Node::seed)?.unwrap_or(settings.salt);
        let name = table.read("name", read_name)?.unwrap_or_default().to_owned();
        Ok(Self { name, settings, variants: table.read("variants", super::read_variants)? })
    }
}

/// Every setting that bears on play, under its key.
pub(crate) fn settings_json(settings: &Settings) -> Map<String, Json> {
    let mut entries = Vec::new();
    if settings.kind == Kind::Builtin {
        entries.push(("particles", json!(settings.particles)));
        entries.push(("probe_fee", json!(settings.probe_fee)));
        entries.push(("nodes", json!(settings.nodes)));
    } else {
        entries.push(("kind", json!(settings.kind.name())));
    }
    entries.extend(
        (settings.blunder_rate > 0.0).then(|| ("blunder_rate", json!(settings.blunder_rate))),
    );
    entries.extend(settings.deaf.then(|| ("deaf", json!(true))));
    entries.extend((settings.salt > 0).then(|| ("salt", json!(settings.salt.to_string()))));
    entries.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}

/// Whether a bare word of a spec is a level or a kind.
fn key_of_word(word: &str, origin: &Origin) -> Result<&'static str, ConfigError> {
    let levels = Level::ALL.iter().map(|level| (level.name, "level"));
    let words: Vec<_> = levels.chain(Kind::ALL.iter().map(|kind| (kind.name(), "kind"))).collect();
    words.iter().find(|entry| entry.0.eq_ignore_ascii_case(word)).map(|entry| entry.1).ok_or_else(
        || {
            let hint = suggest(word, &words.iter().map(|entry| entry.0).collect::<Vec<_>>());
            origin.error(format!("{word:?} is not a level, a kind or KEY=VALUE; {hint}"))
        },
    )
}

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

pub(super) fn read_all(tables: &[Node]) -> Result<Vec<Entrant>, ConfigError> {
    let tables = expand(tables)?;
    let entrants = tables.iter().map(Entrant::read).collect::<Result<Vec<_>, _>>()?;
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

/// A given name grows by the values that come from lists. A made name holds all given values.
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
        if given.is_none() || matches!(axis.value, Value::List(_)) {
            parts.push(part);
        }
    }
    parts.extend(given.map(str::to_owned));
    parts.reverse();
    let name = if parts.is_empty() { Kind::Builtin.name().to_owned() } else { parts.join("-") };
    member.entry(Node::text_node("name", "", &table.origin))?.value = Value::Text(name);
    Ok(member)
}
