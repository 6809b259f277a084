//! One engine's table, to and from an [`Entrant`].

use std::path::{Path, PathBuf};
use std::time::Duration;

use kriegbench_engine::{Kind, Level, Settings};
use kriegbench_external::Program;
use serde_json::{Map, Value as Json, json};

use super::ConfigError;
use super::tree::{Node, Value};
use crate::Entrant;
use crate::game::CustomSlot;
use crate::game::{External, PlayerKind, SearchLimits, TimeControl};

const BUILTIN_KEYS: &[&str] =
    &["kind", "level", "particles", "probe_fee", "deaf", "blunder_rate", "salt"];
const EXTERNAL_KEYS: &[&str] =
    &["args", "options", "dir", "env", "timeout_ms", "restart", "revision", "inputs"];
/// What a baseline has no use for.
const STRENGTH_KEYS: &[&str] =
    &["level", "particles", "probe_fee", "deaf", "blunder_rate", "nodes", "depth"];

const DEFAULT_MARGIN: Duration = Duration::from_millis(100);
const MAX_MILLISECONDS: u64 = 1_000_000_000;

/// Reads a table that has a name and no grid.
pub(super) fn read(table: &Node) -> Result<Entrant, ConfigError> {
    let mut pace = SearchLimits {
        nodes: table.read("nodes", |node| node.integer(1..=Settings::MAX_NODES.into()))?,
        depth: table.read("depth", |node| node.integer(1..=1000))?,
        move_time: table.read("movetime_ms", |node| milliseconds(node, 1))?,
        time_control: table.read("tc", |node| {
            let control = TimeControl::read(&node.word()?);
            control.ok_or_else(|| {
                node.must_be("a time control in seconds, such as \"10+0.1\" or \"40/60\"")
            })
        })?,
        margin: table.read("margin_ms", |node| milliseconds(node, 0))?.unwrap_or(DEFAULT_MARGIN),
    };
    if !pace.is_timed() {
        pace.margin = DEFAULT_MARGIN;
    }
    let player = match table.get("command") {
        Some(command) => PlayerKind::External(Box::new(read_external(table, command)?)),
        None => match read_seat(table)? {
            Some(seat) => PlayerKind::Custom(seat),
            None => PlayerKind::Builtin(read_builtin(table, &mut pace)?),
        },
    };
    let name = table.read("name", super::engines::read_name)?.unwrap_or_default().to_owned();
    Ok(Entrant {
        name,
        variants: table.read("variants", super::read_variants)?,
        player,
        limits: pace,
    })
}

fn milliseconds(node: &Node, least: u64) -> Result<Duration, ConfigError> {
    node.integer(least..=MAX_MILLISECONDS).map(Duration::from_millis)
}

fn refuse(table: &Node, keys: &[&str], reason: &str) -> Result<(), ConfigError> {
    keys.iter()
        .find_map(|key| table.get(key))
        .map_or(Ok(()), |node| Err(node.error(format!("`{}` {reason}", node.key))))
}

fn read_seat(table: &Node) -> Result<Option<CustomSlot>, ConfigError> {
    let kind = table.read("kind", Node::text)?.unwrap_or_default().trim();
    let Some(index) = CustomSlot::KINDS.iter().position(|known| known.eq_ignore_ascii_case(kind))
    else {
        return Ok(None);
    };
    refuse(
        table,
        &[STRENGTH_KEYS, EXTERNAL_KEYS, &["salt"]].concat(),
        &format!("does not apply to a {kind}"),
    )?;
    Ok(Some(CustomSlot { is_human: index == 1, player: None }))
}

/// Takes the nodes and the depth out of `pace`.
fn read_builtin(table: &Node, pace: &mut SearchLimits) -> Result<Settings, ConfigError> {
    refuse(table, EXTERNAL_KEYS, "is for an external engine, which needs a `command`")?;
    let level = table.read("level", |node| node.choice(Level::ALL, |level| level.name))?;
    let mut settings = level.map(|level| level.settings).unwrap_or_default();
    settings.kind =
        table.read("kind", |node| node.choice(Kind::ALL, Kind::name))?.unwrap_or(settings.kind);
    if settings.kind != Kind::Builtin {
        refuse(
            table,
            STRENGTH_KEYS,
            &format!("does not apply to the fixed baseline `{}`", settings.kind.name()),
        )?;
    } else if level.is_none() && !pace.is_unlimited() {
        // Another limit takes the place of the default one.
        settings.nodes = Settings::MAX_NODES;
    }
    let count = |key, range| table.read(key, |node| node.integer(range));
    settings.particles =
        count("particles", 1..=Settings::MAX_PARTICLES)?.unwrap_or(settings.particles);
    settings.probe_fee =
        count("probe_fee", 0..=Settings::MAX_PROBE_FEE)?.unwrap_or(settings.probe_fee);
    settings.deaf = table.read("deaf", Node::boolean)?.unwrap_or(settings.deaf);
    settings.nodes = pace.nodes.take().map_or(settings.nodes, |nodes| nodes as u32);
    settings.depth = pace.depth.take();
    settings.blunder_rate =
        table.read("blunder_rate", Node::share)?.unwrap_or(settings.blunder_rate);
    settings.salt = table.read("salt", Node::seed)?.unwrap_or(settings.salt);
    Ok(settings)
}

fn read_external(table: &Node, command: &Node) -> Result<External, ConfigError> {
    refuse(table, BUILTIN_KEYS, "is for the built-in engine, and this table has a `command`")?;
    let mut program = Program::default();
    program.args = table
        .read("args", |node| node.items().iter().map(Node::word).collect())?
        .unwrap_or_default();
    program.options = table.read("options", read_words)?.unwrap_or_default();
    program.env = table.read("env", read_words)?.unwrap_or_default();
    program.timeout = table.read("timeout_ms", |node| milliseconds(node, 1))?;
    program.restart = table.read("restart", Node::boolean)?.unwrap_or(false);

    // Paths are relative to the config, and the engine reads those in its arguments by itself.
    let home = table.get("args").unwrap_or(command).folder();
    let mut words = program.args.iter().chain(program.options.iter().map(|option| &option.1));
    let needs_home = words.any(|word| Path::new(word).is_relative() && home.join(word).is_file());
    program.dir = table.read("dir", Node::path)?.or_else(|| needs_home.then_some(home));

    let text = command.text()?;
    let in_dir = program.dir.as_ref().map(|dir| dir.join(text)).filter(|path| path.is_file());
    program.command = match command.path()? {
        path if path.is_file() => path,
        path => in_dir.unwrap_or(if text.contains(std::path::is_separator) {
            path
        } else {
            PathBuf::from(text)
        }),
    };
    let inputs = table
        .read("inputs", |node| node.items().iter().map(Node::path).collect())?
        .unwrap_or_default();
    Ok(External { program, revision: table.read("revision", Node::word)?, inputs })
}

/// A table of names and values, each of which must fit on a line of the protocol.
fn read_words(table: &Node) -> Result<Vec<(String, String)>, ConfigError> {
    let Value::Table(entries) = &table.value else { return Err(table.must_be("a table")) };
    let read = |entry: &Node| {
        let value = entry.word()?;
        if entry.key.contains(char::is_control) || value.contains(char::is_control) {
            return Err(
                entry.error(format!("the names and values of `{}` must be on one line", table.key))
            );
        }
        Ok((entry.key.clone(), value))
    };
    entries.iter().map(read).collect()
}

impl Entrant {
    /// Every setting but the name and the variants, under its key.
    pub(crate) fn settings_json(&self) -> Map<String, Json> {
        let SearchLimits { nodes, depth, move_time, time_control, margin } = self.limits;
        let in_milliseconds = |time: Duration| time.as_millis() as u64;
        let words = |words: &[(String, String)]| {
            (!words.is_empty()).then(|| words.iter().cloned().collect::<Json>())
        };
        let own = match &self.player {
            PlayerKind::Builtin(settings) => {
                let is_engine = settings.kind == Kind::Builtin;
                json!({
                    "kind": (!is_engine).then_some(settings.kind.name()),
                    "particles": is_engine.then_some(settings.particles),
                    "probe_fee": is_engine.then_some(settings.probe_fee),
                    "nodes": is_engine.then_some(settings.nodes),
                    "depth": settings.depth,
                    "deaf": settings.deaf.then_some(true),
                    "blunder_rate": (settings.blunder_rate > 0.0).then_some(settings.blunder_rate),
                    "salt": (settings.salt > 0).then(|| settings.salt.to_string()),
                })
            }
            PlayerKind::Custom(seat) => json!({ "kind": seat.kind() }),
            PlayerKind::External(external) => {
                let External { program, revision, inputs } = &**external;
                json!({
                    "command": program.command.to_string_lossy(),
                    "args": (!program.args.is_empty()).then_some(&program.args),
                    "dir": program.dir.as_ref().map(|dir| dir.to_string_lossy()),
                    "env": words(&program.env),
                    "options": words(&program.options),
                    "nodes": nodes,
                    "depth": depth,
                    "timeout_ms": program.timeout.map(in_milliseconds),
                    "restart": program.restart.then_some(true),
                    "revision": revision,
                    "inputs": (!inputs.is_empty()).then(|| inputs.iter().map(|path| path.to_string_lossy()).collect::<Json>()),
                })
            }
        };
        let timing = json!({
            "movetime_ms": move_time.map(in_milliseconds),
            "tc": time_control.map(|control| control.to_string()),
            "margin_ms": self.limits.is_timed().then(|| in_milliseconds(margin)),
        });
        let entries = [&own, &timing].into_iter().filter_map(Json::as_object).flatten();
        entries
            .filter(|entry| !entry.1.is_null())
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect()
    }

    pub(super) fn to_json(&self) -> Json {
        let mut entries = Map::from_iter([("name".to_owned(), json!(self.name))]);
        entries.extend(self.settings_json());
        if let Some(variants) = &self.variants {
            entries.insert(
                "variants".to_owned(),
                variants.iter().map(|variant| variant.name()).collect(),
            );
        }
        entries.into()
    }
}
