//! One engine's table, to and from an [`EngineConfig`].

use std::path::{Path, PathBuf};
use std::time::Duration;

use kriegbench_engine::{Kind, Level, REVISION, Settings};
use kriegbench_external::Program;
use kriegbench_game::{CustomSlot, EngineConfig, PlayerKind, SearchLimits, Variant};
use serde_json::{Map, Value as Json, json};

use super::error::{ConfigError, suggest};
use super::settings::{self, Class, REVISION_KEY, SETTINGS};
use super::tree::{Node, Value};
use super::value_type::Values;
use super::{grid, paths};

const DEFAULT_MARGIN: Duration = Duration::from_millis(100);

/// Reads a table that has a name and no grid.
pub fn read(table: &Node) -> Result<EngineConfig, ConfigError> {
    let mut values = Values::default();
    let custom = read_custom_player(table)?;
    let class = if table.get("command").is_some() {
        Class::External
    } else if custom.is_some() {
        Class::Custom
    } else {
        values.settings = read_defaults(table)?;
        class_of_built_in(&values.settings)
    };
    for setting in SETTINGS {
        let Some(node) = table.get(setting.key) else { continue };
        if !setting.classes.contains(&class) {
            let reason = why_not(setting.classes, class, table)?;
            return Err(node.error(format!("`{}` {reason}", setting.key)));
        }
        setting.value_type.read(node, &mut values)?;
    }

    let mut limits = SearchLimits {
        nodes: values.nodes.map(u64::from),
        depth: values.depth,
        move_time: values.move_time,
        time_control: values.time_control,
        margin: DEFAULT_MARGIN,
    };
    if limits.is_timed() {
        limits.margin = values.margin.unwrap_or(DEFAULT_MARGIN);
    }
    let player = match (table.get("command"), custom) {
        (Some(command), _) => {
            locate_program(table, command, &mut values.external.program)?;
            PlayerKind::External(Box::new(values.external))
        }
        (None, Some(player)) => player,
        (None, None) => {
            let mut settings = values.settings;
            if class == Class::Engine && table.get("level").is_none() && !limits.is_unlimited() {
                // Another limit takes the place of the default one.
                settings.nodes = Settings::MAX_NODES;
            }
            // A built-in player keeps to its nodes and depth by itself.
            settings.nodes = values.nodes.unwrap_or(settings.nodes);
            settings.depth = limits.depth.take();
            limits.nodes = None;
            PlayerKind::Builtin(settings)
        }
    };
    Ok(EngineConfig {
        name: table.read("name", grid::read_name)?.unwrap_or_default().to_owned(),
        variants: table.read("variants", read_variants)?,
        player,
        limits,
        scripts: values.scripts,
    })
}

pub fn read_variants(node: &Node) -> Result<Vec<Variant>, ConfigError> {
    let mut variants = Vec::new();
    for item in node.items() {
        let variant = item.choice(Variant::ALL, Variant::name)?;
        if variants.contains(&variant) {
            return Err(item.error(format!("{variant} is listed twice")));
        }
        variants.push(variant);
    }
    if variants.is_empty() {
        return Err(node.must_be("a list of variants"));
    }
    Ok(variants)
}

/// The index of the engine that `node` names. The letter case counts only where it must.
pub fn find_engine(node: &Node, engines: &[EngineConfig]) -> Result<usize, ConfigError> {
    let name = node.text()?;
    let names: Vec<&str> = engines.iter().map(|engine| engine.name.as_str()).collect();
    let exact = names.iter().position(|&other| other == name);
    let found = exact.or_else(|| names.iter().position(|other| other.eq_ignore_ascii_case(name)));
    found.ok_or_else(|| {
        let hint = suggest(name, &names);
        node.error(format!("the {} {name:?} is not one of the engines; {hint}", node.key))
    })
}

fn class_of_built_in(settings: &Settings) -> Class {
    if settings.kind == Kind::Builtin { Class::Engine } else { Class::Baseline }
}

/// Why a key of the `owners` cannot stand in the table of a player of this `class`.
fn why_not(owners: &[Class], class: Class, table: &Node) -> Result<String, ConfigError> {
    let kind = table.read("kind", Node::text)?.unwrap_or_default().trim();
    Ok(match class {
        Class::External => "is for the built-in engine, and this table has a `command`".to_owned(),
        Class::Custom => format!("does not apply to a {kind}"),
        _ if owners == [Class::External] => {
            "is for an external engine, which needs a `command`".to_owned()
        }
        _ => format!("does not apply to the fixed baseline `{}`", kind.to_lowercase()),
    })
}

/// The player of a `kind` that has no settings: a person, a guest or the test driver.
fn read_custom_player(table: &Node) -> Result<Option<PlayerKind>, ConfigError> {
    let kind = table.read("kind", Node::text)?.unwrap_or_default().trim();
    if kind.eq_ignore_ascii_case(PlayerKind::DRIVER) {
        return Ok(Some(PlayerKind::Driver));
    }
    let is_custom = CustomSlot::KINDS.iter().any(|known| known.eq_ignore_ascii_case(kind));
    let is_human = kind.eq_ignore_ascii_case("human");
    Ok(is_custom.then_some(PlayerKind::Custom(CustomSlot { is_human, player: None })))
}

/// The settings that a built-in player starts from: those of its revision, its level and its kind.
fn read_defaults(table: &Node) -> Result<Settings, ConfigError> {
    let revision = table.read(REVISION_KEY, read_revision)?.unwrap_or(REVISION);
    let kind = table.read("kind", |node| node.choice(Kind::ALL, Kind::name))?;
    if let Some(baseline) = kind
        && baseline != Kind::Builtin
    {
        // A baseline plays alike in every revision.
        let mut settings = Settings::default();
        settings.kind = baseline;
        return Ok(settings);
    }
    let levels = Level::of_revision(revision).unwrap_or_default();
    Ok(match table.read("level", |node| node.choice(levels, |level| level.name))? {
        Some(level) => level.settings,
        None => Settings::of_revision(revision).unwrap_or_default(),
    })
}

fn read_revision(node: &Node) -> Result<u32, ConfigError> {
    let revision = node.integer(0..=u32::MAX)?;
    if !is_known_revision(revision) {
        return Err(node.error(format!(
            "this kriegbench has no engine revision {revision}; its newest is {REVISION}"
        )));
    }
    Ok(revision)
}

pub(crate) fn is_known_revision(revision: u32) -> bool {
    Settings::of_revision(revision).is_some()
}

/// The revision of the built-in engine. Other players have none.
pub fn revision_of(engine: &EngineConfig) -> Option<u32> {
    match &engine.player {
        PlayerKind::Builtin(settings) if settings.kind == Kind::Builtin => {
            Some(settings.engine_revision)
        }
        _ => None,
    }
}

/// Reads a built-in engine's `table` again under the `revision` of a stored run, unless it states
/// its own.
pub fn adopt_revision(
    engine: &mut EngineConfig,
    table: &Node,
    revision: u32,
) -> Result<(), ConfigError> {
    if revision_of(engine).is_some_and(|own| own != revision) && is_known_revision(revision) {
        let mut table = table.clone();
        set_default_revision(&mut table, revision)?;
        engine.player = read(&table)?.player;
    }
    Ok(())
}

/// Makes the table of a built-in player state `revision`, unless it states one.
pub(crate) fn set_default_revision(table: &mut Node, revision: u32) -> Result<(), ConfigError> {
    if table.get("command").is_none() && read_custom_player(table)?.is_none() {
        let stated = Node::new(REVISION_KEY, Value::Integer(revision.into()), &table.origin);
        table.entry(stated)?;
    }
    Ok(())
}

/// Fills in the program's file and the folder that it starts in.
fn locate_program(table: &Node, command: &Node, program: &mut Program) -> Result<(), ConfigError> {
    // Paths are relative to the config, and the engine reads those in its arguments by itself.
    let home = table.get("args").unwrap_or(command).folder();
    let option_values = program.options.iter().map(|(_, value)| value);
    let mut words = program.args.iter().chain(option_values);
    let names_a_file = words.any(|word| Path::new(word).is_relative() && home.join(word).is_file());
    if program.dir.is_none() && names_a_file {
        program.dir = Some(paths::keep_relative(&home, Path::new("")));
    }

    let text = command.text()?;
    let beside_config = command.path()?;
    program.command = if beside_config.is_file() {
        beside_config
    } else if let Some(dir) = &program.dir
        && dir.join(text).is_file()
    {
        dir.join(text)
    } else if text.contains(std::path::is_separator) {
        beside_config
    } else {
        PathBuf::from(text)
    };
    Ok(())
}

/// The keys that give this player, each with its value. Its name and its variants are left out.
pub fn write_settings(engine: &EngineConfig) -> Map<String, Json> {
    let limits = engine.limits;
    let mut values = Values {
        nodes: limits.nodes.map(|nodes| nodes as u32),
        depth: limits.depth,
        move_time: limits.move_time,
        time_control: limits.time_control,
        scripts: engine.scripts.clone(),
        ..Values::default()
    };
    if limits.is_timed() {
        values.margin = Some(limits.margin);
    }
    let mut written = Map::new();
    let class = match &engine.player {
        PlayerKind::Builtin(settings) => {
            values.settings = *settings;
            values.nodes = Some(settings.nodes);
            values.depth = settings.depth;
            if settings.kind != Kind::Builtin {
                written.insert("kind".to_owned(), json!(settings.kind.name()));
            }
            class_of_built_in(settings)
        }
        PlayerKind::External(external) => {
            values.external = (**external).clone();
            written.insert("command".to_owned(), json!(external.program.command.to_string_lossy()));
            Class::External
        }
        PlayerKind::Custom(slot) => {
            written.insert("kind".to_owned(), json!(slot.kind()));
            Class::Custom
        }
        PlayerKind::Driver => {
            written.insert("kind".to_owned(), json!(PlayerKind::DRIVER));
            Class::Custom
        }
    };
    for setting in SETTINGS.iter().filter(|setting| setting.classes.contains(&class)) {
        if let Some(value) = setting.value_type.write(&mut values) {
            written.insert(setting.key.to_owned(), value);
        }
    }
    if let Some(revision) = revision_of(engine) {
        written.insert(REVISION_KEY.to_owned(), json!(revision));
    }
    written
}

/// The whole table of an engine.
pub(super) fn write(engine: &EngineConfig) -> Map<String, Json> {
    let mut table = Map::new();
    table.insert("name".to_owned(), json!(engine.name));
    table.extend(write_settings(engine));
    if let Some(variants) = &engine.variants {
        let names = variants.iter().map(|variant| variant.name());
        table.insert("variants".to_owned(), names.collect());
    }
    table
}

/// All that bears on an engine's play in `variant`, as text. Two engines for which it is equal play
/// the same games. A clock or a player from outside makes that unknowable.
pub fn play_signature(engine: &EngineConfig, variant: Variant) -> Option<String> {
    if engine.limits.is_timed() || matches!(engine.player, PlayerKind::Custom(_)) {
        return None;
    }
    let mut written = write_settings(engine);
    if engine.is_built_in() {
        written.retain(|key, _| settings::find(key).is_some_and(|row| row.counts_in(variant)));
    }
    Some(Json::Object(written).to_string())
}
