//! From the flags to a config.

use std::path::{Path, PathBuf};

use kriegbench_notation::Notation;
use kriegbench_stats::{Model, Sprt};

use super::flags::{Flag, Flags};
use super::{Match, PgnOut, engines, unused};
use crate::config::{MAX_PLIES, Node, Override, Value};
use crate::error::{ConfigError, Origin};
use crate::experiments::tournament::PlainTournament;
use crate::experiments::{gate, load};

/// The keys of `-draw`, `-resign` and `-openings`, each with the key of the config that it sets.
const DRAW_KEYS: &[(&str, &str)] = &[
    ("movenumber", "adjudication.draw_after_move"),
    ("movecount", "adjudication.draw_moves"),
    ("score", "adjudication.draw_score"),
];
const RESIGN_KEYS: &[(&str, &str)] = &[
    ("movecount", "adjudication.resign_moves"),
    ("score", "adjudication.resign_score"),
    ("twosided", "adjudication.resign_two_sided"),
];
const OPENINGS_KEYS: &[(&str, &str)] =
    &[("file", "openings.book"), ("plies", "openings.plies"), ("start", "openings.start")];

impl Match {
    /// Reads the arguments of `kriegbench match`.
    ///
    /// # Errors
    /// If a flag or a value is wrong or not supported.
    pub fn from_flags(arguments: &[String]) -> Result<Self, ConfigError> {
        let flags = Flags::read(arguments)?;
        let here = Origin::Named("match".to_owned());
        let rounds = flags.count("-rounds", 1..=u32::MAX.into())?.unwrap_or(2);
        let is_paired = games_per_round(&flags)? == 2;
        let sprt = flags.last("-sprt").map(read_sprt).transpose()?;

        let mut tables = Vec::new();
        for flag in flags.all("-engine") {
            tables.push(engines::table(flag, flags.all("-each"))?);
        }
        if tables.len() < 2 || (tables.len() > 2 && (sprt.is_some() || !is_paired)) {
            let reason = "give -engine at least twice, and exactly twice with -sprt or -games 1";
            return Err(here.error(reason));
        }
        let mut root = Node::empty_table("", &here);
        root.set(Node::new("engine", Value::List(tables), &here))?;

        let pairs = if is_paired { rounds } else { rounds.div_ceil(2) };
        let mut overrides = vec![
            Override::new("-rounds", "pairs", &pairs.to_string()),
            Override::new("-variant", "variants", read_variant(&flags)?),
            Override::new("match", "max_fault_share", "1"),
            Override::new("match", "rules.max_plies", &MAX_PLIES.to_string()),
            Override::new("match", "openings.random_plies", "0"),
        ];
        for &flag in &flags.in_order {
            for (key, value) in settings_of(flag, is_paired)? {
                overrides.push(Override::new(&flag.origin().to_string(), key, &value));
            }
        }
        let config = load::resolve(&PlainTournament, root, Path::new("match"), &overrides)?;

        let mut counts_pairs = true;
        if let Some(flag) = flags.last("-report") {
            counts_pairs = flag.table(&["penta"])?.read("penta", Node::boolean)?.unwrap_or(true);
        }
        let mut given = Self {
            games: if is_paired { config.games() } else { rounds },
            config,
            concurrency: flags.count("-concurrency", 1..=4096)?.unwrap_or(1) as usize,
            sprt,
            is_pentanomial: is_paired && counts_pairs,
            rating_interval: flags.count("-ratinginterval", 0..=u64::MAX)?.unwrap_or(10),
            recovers: flags.last("-recover").is_some(),
            pgn: flags.last("-pgnout").map(read_pgn_out).transpose()?,
            event: flags.text("-event")?.map(str::to_owned),
            site: flags.text("-site")?.map(str::to_owned),
            folder: flags.text("-out")?.map(PathBuf::from),
            warnings: Vec::new(),
        };
        given.warnings = unused::warnings(&flags, &given);
        Ok(given)
    }
}

/// The last of `-games` and `-repeat` decides.
fn games_per_round(flags: &Flags<'_>) -> Result<u8, ConfigError> {
    match flags.in_order.iter().rfind(|flag| matches!(flag.name, "-games" | "-repeat")) {
        Some(flag) if !flag.words.is_empty() => flag.node()?.integer(1..=2),
        _ => Ok(2),
    }
}

fn read_variant(flags: &Flags<'_>) -> Result<&'static str, ConfigError> {
    let Some(flag) = flags.last("-variant") else { return Ok("orthodox") };
    let names = ["standard", "fischerandom", "chess960", "kriegspiel"];
    Ok(match flag.node()?.choice(&names, |name| name)? {
        "standard" => "orthodox",
        "fischerandom" => "chess960",
        name => name,
    })
}

/// The keys of the config that a flag stands for, with their values.
fn settings_of(
    flag: Flag<'_>,
    is_paired: bool,
) -> Result<Vec<(&'static str, String)>, ConfigError> {
    match flag.name {
        "-draw" => adjudication_settings(flag, DRAW_KEYS),
        "-resign" => adjudication_settings(flag, RESIGN_KEYS),
        "-openings" => opening_settings(flag, is_paired),
        "-srand" => Ok(vec![("seed", flag.value()?.to_owned())]),
        "-maxmoves" => Ok(vec![("adjudication.max_moves", flag.value()?.to_owned())]),
        "-tournament" => Ok(vec![("schedule", flag.value()?.replace("roundrobin", "round-robin"))]),
        "-recover" | "-force-concurrency" if !flag.words.is_empty() => {
            Err(flag.origin().error("expected no value"))
        }
        _ => Ok(Vec::new()),
    }
}

fn adjudication_settings(
    flag: Flag<'_>,
    keys: &[(&str, &'static str)],
) -> Result<Vec<(&'static str, String)>, ConfigError> {
    let names: Vec<&str> = keys.iter().map(|&(theirs, _)| theirs).collect();
    let mut table = flag.table(&names)?;
    table.entry(Node::new("score", Value::Integer(0), &flag.origin()))?;
    renamed(&table, keys)
}

fn opening_settings(
    flag: Flag<'_>,
    is_paired: bool,
) -> Result<Vec<(&'static str, String)>, ConfigError> {
    let table = flag.table(&["file", "format", "order", "plies", "start"])?;
    if table.get("file").is_none() {
        return Err(table.error("`file` is missing"));
    }
    // The format is only checked, since the file itself shows it.
    table.read("format", |node| node.choice(&["epd", "pgn"], |name| name))?;
    let order = table.read("order", |node| node.choice(&["sequential", "random"], |name| name))?;
    let order = if order == Some("random") { "shuffle" } else { "sequential" };
    let advance = if is_paired { "pair" } else { "game" };
    let mut settings = renamed(&table, OPENINGS_KEYS)?;
    settings.push(("openings.order", order.to_owned()));
    settings.push(("openings.advance", advance.to_owned()));
    Ok(settings)
}

fn renamed(
    table: &Node,
    keys: &[(&str, &'static str)],
) -> Result<Vec<(&'static str, String)>, ConfigError> {
    let mut settings = Vec::new();
    for &(theirs, ours) in keys {
        if let Some(value) = table.read(theirs, Node::word)? {
            settings.push((ours, value));
        }
    }
    Ok(settings)
}

fn read_sprt(flag: Flag<'_>) -> Result<Sprt, ConfigError> {
    let table = flag.table(&["elo0", "elo1", "alpha", "beta", "model"])?;
    let number = |key: &str| {
        let node = table.get(key).ok_or_else(|| table.error(format!("`{key}` is missing")))?;
        node.word()?.parse::<f64>().map_err(|_| node.must_be("a number"))
    };
    let model = table.read("model", gate::read_model)?.unwrap_or(Model::Normalised);
    Sprt::new(model, [number("elo0")?, number("elo1")?], number("alpha")?, number("beta")?)
        .map_err(|error| table.error(error.to_string()))
}

fn read_pgn_out(flag: Flag<'_>) -> Result<PgnOut, ConfigError> {
    // cutechess-cli's form has no keys.
    if let [path, rest @ ..] = flag.words
        && !path.contains('=')
        && rest.iter().all(|word| word == "min")
    {
        let is_minimal = !rest.is_empty();
        return Ok(PgnOut {
            path: path.into(),
            notation: Notation::San,
            appends: true,
            is_minimal,
        });
    }
    let table = flag.table(&["file", "notation", "append", "min"])?;
    let name = |notation| if notation == Notation::Long { "lan" } else { Notation::name(notation) };
    let notation = table.read("notation", |node| node.choice(Notation::ALL, name))?;
    let file = table.read("file", Node::word)?.ok_or_else(|| table.error("`file` is missing"))?;
    Ok(PgnOut {
        path: file.into(),
        notation: notation.unwrap_or_default(),
        appends: table.read("append", Node::boolean)?.unwrap_or(true),
        is_minimal: table.read("min", Node::boolean)?.unwrap_or(false),
    })
}
