//! The top level of a config file.

use std::path::Path;

use kriegbench_game::{EngineConfig, Measures, Variant};

use super::keys::{Key, Shape};
use super::{
    Affinity, Config, Design, ExperimentConfig, MAX_GAMES, Node, Override, Part, TOURNAMENT, Value,
    conditions, engine, env, file, grid, keys, settings,
};
use crate::config::{ConfigError, suggest};

/// The keys at the top level, besides the tables of the experiments.
pub const KEYS: &[Key] = &[
    Key::new("name", Shape::Text, "The run goes to results/NAME"),
    Key::new("seed", Shape::Seed, "The same seed gives the same games"),
    Key::new("variants", Shape::Many(&VARIANT), "The games that are played, each scored apart"),
    Key::new(
        "pairs",
        Shape::Count(1, MAX_GAMES / 2),
        "Pairs of games for each pairing and variant",
    ),
    Key::new("schedule", Shape::Choice(|| FORMATS.map(Design::name).to_vec()), "Who meets whom"),
    Key::new("anchor", Shape::Text, "The engine that is rated 0"),
    Key::new("brier", Shape::Flag, "Also score each Kriegspiel engine's beliefs"),
    Key::new("annotate", Shape::Flag, "Store each move's score, depth and time"),
    Key::new("timing", Shape::Flag, "Measure the time and the cost of a turn"),
    Key::new("max_fault_share", Shape::Share, "The share of games that may be lost to faults"),
    Key::new("affinity", Shape::Other(Affinity::schema), "Pin each game to CPUs of its own"),
    Key::new("include", Shape::Many(&Shape::Text), "Files with more [[engine]] tables"),
    Key::new("rules", Shape::Table(conditions::RULES_KEYS), "The referee, the draws and the start"),
    Key::new(
        "openings",
        Shape::Table(conditions::OPENINGS_KEYS),
        "The moves that are made for the players",
    ),
    Key::new("adjudication", Shape::Table(conditions::ADJUDICATION_KEYS), "Ends open games early"),
    Key::new(
        "engine",
        Shape::Many(&Shape::Other(settings::schema)),
        "An engine, or a grid of engines",
    ),
];

pub const VARIANT: Shape =
    Shape::Choice(|| Variant::ALL.iter().map(|variant| variant.name()).collect());
const FORMATS: [&Design; 2] = [&Design::RoundRobin, &Design::Gauntlet];
const DEFAULT_PAIRS: u64 = 100;

/// The tree of the file at `path`, with its includes and `overrides` applied. It may have the
/// `experiment_tables` besides the usual keys.
pub fn assemble(
    mut root: Node,
    path: &Path,
    overrides: &[Override],
    experiment_tables: &[&str],
) -> Result<Node, ConfigError> {
    // An override may change what is included, or an engine that is included.
    let (of_engines, others): (Vec<_>, Vec<_>) =
        overrides.iter().partition(|change| change.is_of_engine());
    for change in &others {
        change.displace_openings(&mut root);
    }
    for change in others {
        change.apply(&mut root)?;
    }
    let own_keys = KEYS.iter().map(|key| key.name);
    root.expect_keys(&own_keys.chain(experiment_tables.iter().copied()).collect::<Vec<_>>())?;
    file::include_engines(&mut root, path.parent().unwrap_or(Path::new("")))?;
    for change in of_engines {
        change.apply(&mut root)?;
    }
    env::seal_all(&mut root)?;
    Ok(root)
}

impl Config {
    /// Reads an assembled tree as a plain tournament. The experiments' tables are carried unread.
    pub fn read(root: &Node, path: &Path) -> Result<Self, ConfigError> {
        let name = match (root.read("name", grid::read_name)?, path.file_stem()) {
            (Some(name), _) => name.to_owned(),
            (None, Some(stem)) if stem != "-" => stem.to_string_lossy().into_owned(),
            (None, _) => "run".to_owned(),
        };
        let variants =
            root.read("variants", read_variants)?.unwrap_or_else(|| vec![Variant::Kriegspiel]);
        let engine_tables = grid::expand(root.get("engine").map_or(&[], Node::items))?;
        let engines = engine_tables.iter().map(engine::read).collect::<Result<Vec<_>, _>>()?;
        grid::check_names(&engine_tables)?;
        let (seed, is_seed_drawn) = read_seed(root)?;
        let mut conditions = Vec::new();
        for &variant in &variants {
            conditions.push(conditions::read(root, variant)?);
        }
        let pairs = root.read("pairs", |node| node.integer(1..=MAX_GAMES / 2))?;
        let measures = Measures {
            brier: root.read("brier", Node::boolean)?.unwrap_or(false),
            annotate: root.read("annotate", Node::boolean)?,
            timing: root.read("timing", Node::boolean)?.unwrap_or(false),
        };
        let mut experiment = ExperimentConfig::named(TOURNAMENT);
        if let Value::Table(entries) = &root.value {
            let tables = entries.iter().filter(|entry| !keys::has(KEYS, &entry.key));
            experiment.tables = tables.cloned().collect();
        }
        let affinity = root.read("affinity", Affinity::read)?.unwrap_or_default();
        let mut warnings = idle_keys(root, &variants);
        if affinity != Affinity::Off && kriegbench_external::platform::available_cpus().is_none() {
            warnings.push("`affinity` has no effect on this system".to_owned());
        }
        Ok(Self {
            name,
            seed,
            is_seed_drawn,
            variants,
            conditions,
            pairs: pairs.unwrap_or(DEFAULT_PAIRS),
            format: root.read("schedule", read_format)?.unwrap_or(Design::RoundRobin),
            anchor: root.read("anchor", |node| find_engine(node, &engines))?,
            measures,
            max_fault_share: root.read("max_fault_share", Node::share)?,
            affinity,
            engines,
            engine_tables,
            experiment,
            part: Part::WHOLE,
            warnings,
        })
    }
}

/// A warning for each key that none of the `variants` has a use for.
fn idle_keys(root: &Node, variants: &[Variant]) -> Vec<String> {
    let mut warnings = Vec::new();
    if !variants.iter().any(|variant| variant.is_open())
        && let Some(Node { value: Value::Table(keys), .. }) = root.get("adjudication")
        && !keys.is_empty()
    {
        let advice = "`rules.max_plies` is what ends a long game there";
        warnings.push(format!("[adjudication] has no effect in kriegspiel; {advice}"));
    }
    if variants.iter().all(|variant| variant.is_open()) {
        let referee = root.get("rules").and_then(|rules| rules.get("referee")?.text().ok());
        if referee.is_some_and(|name| !name.trim().eq_ignore_ascii_case("standard")) {
            warnings.push("`rules.referee` has no effect outside kriegspiel".to_owned());
        }
        if root.get("brier").is_some_and(|brier| matches!(brier.value, Value::Boolean(true))) {
            warnings.push("`brier` has no effect outside kriegspiel".to_owned());
        }
    }
    warnings
}

fn read_format(node: &Node) -> Result<Design, ConfigError> {
    node.choice(&FORMATS, Design::name).cloned()
}

/// The seed, and whether it was drawn at random.
fn read_seed(root: &Node) -> Result<(u64, bool), ConfigError> {
    if let Some(node) = root.get("seed")
        && !node.text().is_ok_and(|text| text.eq_ignore_ascii_case("random"))
    {
        return Ok((node.seed()?, false));
    }
    let drawn = getrandom::u64()
        .map_err(|error| root.error(format!("cannot draw a seed ({error}); set `seed`")))?;
    // 63 bits, so that it can be pasted into any TOML file.
    Ok((drawn >> 1, true))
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

/// A hint for a key that is in the wrong table, or that another runner has.
pub(super) fn hint_for_misplaced(key: &str) -> Option<&'static str> {
    let hint = match key {
        "games" | "rounds" => "the length of a run is `pairs`",
        "concurrency" | "threads" => "that is the option --threads",
        "cmd" => "did you mean `command`?",
        _ if keys::has(KEYS, key) => "it belongs at the top of the file, above the first table",
        _ if keys::has(conditions::RULES_KEYS, key) => "it belongs under [rules]",
        _ if keys::has(conditions::OPENINGS_KEYS, key) => "it belongs under [openings]",
        _ if keys::has(conditions::ADJUDICATION_KEYS, key) => "it belongs under [adjudication]",
        _ if settings::find(key).is_some() => "it belongs in an [[engine]] table",
        _ => return None,
    };
    Some(hint)
}
