//! Reading and writing each type of an engine's keys.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use kriegbench_engine::Settings;
use kriegbench_game::script::Script;
use kriegbench_game::{External, TimeControl};
use serde_json::{Value as Json, json};

use super::error::ConfigError;
use super::tree::{Node, Value};
use super::{env, schema};

const MAX_MILLISECONDS: u64 = 1_000_000_000;

/// All that the keys of one engine can set.
#[derive(Clone, Default)]
pub(super) struct Values {
    pub(super) settings: Settings,
    pub(super) external: External,
    pub(super) nodes: Option<u32>,
    pub(super) depth: Option<u32>,
    pub(super) move_time: Option<Duration>,
    pub(super) time_control: Option<TimeControl>,
    pub(super) margin: Option<Duration>,
    pub(super) scripts: [Option<Script>; 2],
}

type Place<T> = fn(&mut Values) -> &mut T;

pub(super) enum ValueType {
    /// It says who the player is, and is read apart from the others. This gives its schema.
    Identity(fn() -> Json),
    Count(RangeInclusive<u32>, Place<u32>),
    /// A count that may be absent.
    Limit(RangeInclusive<u32>, Place<Option<u32>>),
    /// A number from 0 to 1.
    Share(Place<f64>),
    Flag(Place<bool>),
    Seed(Place<u64>),
    /// A time of at least so many milliseconds.
    Millis(u64, Place<Option<Duration>>),
    TimeControl(Place<Option<TimeControl>>),
    Text(Place<Option<String>>),
    Script(Place<Option<Script>>),
    Words(Place<Vec<String>>),
    /// Names with their values.
    Table(Place<Vec<(String, String)>>),
    Env,
    Path(Place<Option<PathBuf>>),
    Paths(Place<Vec<PathBuf>>),
}

impl ValueType {
    /// Checks `node`, and puts its value in its place among `values`.
    pub(super) fn read(&self, node: &Node, values: &mut Values) -> Result<(), ConfigError> {
        match self {
            Self::Identity(_) => {}
            Self::Count(range, place) => *place(values) = node.integer(range.clone())?,
            Self::Limit(range, place) => *place(values) = Some(node.integer(range.clone())?),
            Self::Share(place) => *place(values) = node.share()?,
            Self::Flag(place) => *place(values) = node.boolean()?,
            Self::Seed(place) => *place(values) = node.seed()?,
            Self::Millis(least, place) => {
                let milliseconds = node.integer(*least..=MAX_MILLISECONDS)?;
                *place(values) = Some(Duration::from_millis(milliseconds));
            }
            Self::TimeControl(place) => *place(values) = Some(read_time_control(node)?),
            Self::Text(place) => *place(values) = Some(node.word()?),
            Self::Script(place) => *place(values) = read_script(node)?,
            Self::Words(place) => *place(values) = node.read_items(Node::word)?,
            Self::Table(place) => *place(values) = read_table(node)?,
            Self::Env => values.external.env = env::read(node)?,
            Self::Path(place) => *place(values) = Some(node.path()?),
            Self::Paths(place) => *place(values) = node.read_items(Node::path)?,
        }
        Ok(())
    }

    /// The value in its place among `values`, as a config would give it. `None` if that is absent,
    /// empty, false or a share or a seed of 0, which is what leaving such a key out means.
    pub(super) fn write(&self, values: &mut Values) -> Option<Json> {
        let text_of = |path: &Path| json!(path.to_string_lossy());
        let json = match self {
            Self::Count(_, place) => json!(place(values)),
            Self::Limit(_, place) => json!((*place(values))?),
            Self::Share(place) if *place(values) > 0.0 => json!(place(values)),
            Self::Flag(place) if *place(values) => json!(true),
            // As text, since the numbers of TOML and JSON do not reach as far as a seed.
            Self::Seed(place) if *place(values) > 0 => json!(place(values).to_string()),
            Self::Millis(_, place) => json!((*place(values))?.as_millis() as u64),
            Self::TimeControl(place) => json!((*place(values))?.to_string()),
            Self::Text(place) => json!(place(values).as_ref()?),
            Self::Script(place) => json!(place(values).as_ref()?.to_string()),
            Self::Words(place) if !place(values).is_empty() => json!(place(values)),
            Self::Table(place) if !place(values).is_empty() => {
                place(values).iter().cloned().collect()
            }
            Self::Env if !values.external.env.is_empty() => env::write(&values.external.env),
            Self::Path(place) => text_of(place(values).as_ref()?),
            Self::Paths(place) if !place(values).is_empty() => {
                place(values).iter().map(|path| text_of(path)).collect()
            }
            _ => return None,
        };
        Some(json)
    }

    pub(super) fn schema(&self) -> Json {
        let word = json!({ "type": ["string", "number", "boolean"] });
        match self {
            Self::Identity(schema) => schema(),
            Self::Count(range, _) | Self::Limit(range, _) => {
                schema::count((*range.start()).into(), (*range.end()).into())
            }
            Self::Share(_) => json!({ "type": "number", "minimum": 0, "maximum": 1 }),
            Self::Flag(_) => schema::of::<bool>(),
            Self::Seed(_) => {
                json!({ "type": ["integer", "string"], "minimum": 0, "pattern": "^[0-9]+$" })
            }
            Self::Millis(least, _) => schema::count(*least, MAX_MILLISECONDS),
            Self::Script(_) | Self::Path(_) => schema::of::<String>(),
            Self::Paths(_) => schema::of::<Vec<String>>(),
            Self::TimeControl(_) | Self::Text(_) => word,
            Self::Words(_) => schema::list_of(&word),
            Self::Env => env::schema(&word),
            Self::Table(_) => schema::map_of(&schema::list_of(&word)),
        }
    }
}

fn read_time_control(node: &Node) -> Result<TimeControl, ConfigError> {
    let form = "a time control in seconds, such as \"10+0.1\", \"40/60\" or up to four periods as in \"40/7200:3600\"";
    TimeControl::read(&node.word()?).ok_or_else(|| node.must_be(form))
}

/// An empty script is none.
fn read_script(node: &Node) -> Result<Option<Script>, ConfigError> {
    let script = Script::read(node.text()?)
        .map_err(|reason| node.error(format!("`{}` is not a script: {reason}", node.key)))?;
    Ok(if script.steps.is_empty() { None } else { Some(script) })
}

/// Each name and value must fit on a line of the protocol.
fn read_table(table: &Node) -> Result<Vec<(String, String)>, ConfigError> {
    let Value::Table(entries) = &table.value else { return Err(table.must_be("a table")) };
    let mut words = Vec::new();
    for entry in entries {
        let value = entry.word()?;
        if entry.key.contains(char::is_control) || value.contains(char::is_control) {
            let reason = format!("the names and values of `{}` must be on one line", table.key);
            return Err(entry.error(reason));
        }
        words.push((entry.key.clone(), value));
    }
    Ok(words)
}
