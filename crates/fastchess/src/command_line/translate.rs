//! From the flags to a config.

use std::path::{Path, PathBuf};

use kriegbench_experiments::run::PlainTournament;
use kriegbench_experiments::{gate, load};
use kriegbench_external::Supervision;
use kriegbench_game::MAX_PLIES;
use kriegbench_stats::{Model, Sprt};
use kriegbench_tournament::config::{Node, Origin, Value};
use kriegbench_tournament::{Config, ConfigError, Override};

use super::flags::{Flag, Flags, is_on};
use super::schedule::{self, Length};
use super::{cutechess, engines, machine, shorthand, unused};
use crate::Match;
use crate::output::{Output, PgnOut};

/// Dotted keys of the config, each with its value.
type Settings = Vec<(&'static str, String)>;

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
    pub fn from_flags(arguments: &[String]) -> Result<Self, ConfigError> {
        let expanded = shorthand::expand(arguments)?;
        let flags = Flags::read(&expanded.arguments)?;
        let length = Length::read(&flags)?;
        let sprt = flags.last("-sprt").map(read_sprt).transpose()?;
        let mut config = read_config(&flags, length)?;
        let games = schedule::apply(&flags, length, &mut config)?;

        let mut output = Output::read(&flags)?;
        let mut pgn = flags.last("-pgnout").map(PgnOut::read).transpose()?;
        if expanded.resumed.is_some() {
            for file in pgn.iter_mut().map(|pgn| &mut pgn.file).chain(&mut output.epd) {
                file.appends = true;
            }
        }
        let counts_pairs = is_on(&flags.table("-report", &["penta"])?, "penta", true)?;
        let is_bayesian = sprt.is_some_and(|sprt| sprt.model() == Model::Bayesian);
        if let Some(sprt) = sprt.filter(|_| !is_bayesian) {
            gate::stop_by_sprt(&mut config, sprt);
        }
        let saved_flags = flags.in_order.iter().filter(|flag| flag.name != "-out");
        let mut given = Self {
            games,
            config,
            concurrency: flags.last("-concurrency").map_or(Ok(1), read_concurrency)?,
            sprt,
            is_pentanomial: length.games == 2
                && counts_pairs
                && !output.is_cutechess
                && !is_bayesian,
            rating_interval: flags.count("-ratinginterval", 0..=u64::MAX)?.unwrap_or(10),
            recovers: flags.has("-recover"),
            pgn,
            event: flags.phrase("-event")?,
            site: flags.phrase("-site")?,
            folder: flags.text("-out")?.map(PathBuf::from).or(expanded.resumed),
            save_to: expanded.save_to,
            warnings: cutechess::warnings(&flags, games),
            output,
            identities: Vec::new(),
            games_per_round: length.games,
            supervision: Supervision {
                keeps_searches: true,
                waits_for_searches: true,
                startup: flags.millis("-startup-ms")?,
                new_game: flags.millis("-ucinewgame-ms")?,
                ping: flags.millis("-ping-ms")?,
            },
            pause: flags.millis("-wait")?.unwrap_or_default(),
            arguments: saved_flags
                .flat_map(|flag| [&[flag.name.to_owned()], flag.words].concat())
                .collect(),
        };
        given.warnings.extend(unused::warnings(&flags, &given));
        machine::fit_tablebases(&mut given);
        machine::fit_affinity(&mut given)?;
        Ok(given)
    }
}

fn read_config(flags: &Flags<'_>, length: Length) -> Result<Config, ConfigError> {
    let here = Origin::Named("match".to_owned());
    let tables = engines::tables(flags)?;
    if tables.len() < 2 || (tables.len() > 2 && flags.has("-sprt")) {
        return Err(here.error("give -engine at least twice, and exactly twice with -sprt"));
    }
    let mut root = Node::empty_table("", &here);
    root.set(Node::new("engine", Value::List(tables), &here))?;
    if let Some(flag) = flags.last("-tb") {
        root.set(tablebases(flag, flags)?)?;
    }
    let mut overrides = vec![
        Override::new("-rounds", "pairs", &length.pairs().to_string()),
        Override::new("-variant", "variants", read_variant(flags)?),
        Override::new("match", "max_fault_share", "1"),
        Override::new("match", "rules.max_plies", &MAX_PLIES.to_string()),
        Override::new("match", "openings.random_plies", "0"),
    ];
    for &flag in &flags.in_order {
        for (key, value) in settings_of(flag, length.games == 2)? {
            overrides.push(Override::new(&flag.origin().to_string(), key, &value));
        }
    }
    load::resolve::<PlainTournament>(root, Path::new("match"), &overrides)
}

/// 0 stands for all the CPUs, and -N for all but N of them.
fn read_concurrency(flag: Flag<'_>) -> Result<usize, ConfigError> {
    let count: i64 = flag.node()?.integer(-4096..=4096)?;
    let cpus = std::thread::available_parallelism().map_or(1, usize::from) as i64;
    Ok(if count > 0 { count } else { (cpus + count).max(1) } as usize)
}

/// `-tb` and the flags that go with it, as the table `[adjudication]`.
fn tablebases(flag: Flag<'_>, flags: &Flags<'_>) -> Result<Node, ConfigError> {
    let origin = flag.origin();
    let mut table = Node::empty_table("adjudication", &origin);
    let folders =
        std::env::split_paths(flag.value()?).filter(|folder| !folder.as_os_str().is_empty());
    let folders =
        folders.map(|folder| Node::text_node("tablebases", &folder.to_string_lossy(), &origin));
    table.set(Node::new("tablebases", Value::List(folders.collect()), &origin))?;
    table.set(Node::new(
        "tablebase_fifty_moves",
        Value::Boolean(!flags.has("-tbignore50")),
        &origin,
    ))?;
    if let Some(flag) = flags.last("-tbpieces").filter(|flag| flag.words != ["0"]) {
        table.set(Node::from_argument("tablebase_pieces", flag.value()?, &flag.origin()))?;
    }
    if let Some(flag) = flags.last("-tbadjudicate") {
        let choices = [("BOTH", "both"), ("WIN_LOSS", "wins"), ("DRAW", "draws")];
        let (_, ours) = flag.node()?.choice(&choices, |(theirs, _)| theirs)?;
        table.set(Node::text_node("tablebase_verdicts", ours, &origin))?;
    }
    Ok(table)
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

fn settings_of(flag: Flag<'_>, is_paired: bool) -> Result<Settings, ConfigError> {
    match flag.name {
        "-draw" => adjudication_settings(flag, DRAW_KEYS),
        "-resign" => adjudication_settings(flag, RESIGN_KEYS),
        "-openings" => opening_settings(flag, is_paired),
        "-srand" => Ok(vec![("seed", flag.value()?.to_owned())]),
        "-maxmoves" => Ok(vec![("adjudication.max_moves", flag.value()?.to_owned())]),
        "-tournament" => Ok(vec![("schedule", flag.value()?.replace("roundrobin", "round-robin"))]),
        "-use-affinity" if flag.words.is_empty() => Ok(vec![("affinity", "true".to_owned())]),
        "-use-affinity" => Ok(vec![("affinity", flag.value()?.to_owned())]),
        _ => Ok(Vec::new()),
    }
}

fn adjudication_settings(
    flag: Flag<'_>,
    keys: &[(&str, &'static str)],
) -> Result<Settings, ConfigError> {
    let names: Vec<&str> = keys.iter().map(|&(theirs, _)| theirs).collect();
    let mut table = flag.table(&names)?;
    table.entry(Node::new("score", Value::Integer(0), &flag.origin()))?;
    renamed(&table, keys)
}

fn opening_settings(flag: Flag<'_>, is_paired: bool) -> Result<Settings, ConfigError> {
    let table = flag.table(&["file", "format", "order", "plies", "start", "policy"])?;
    table.read("policy", |node| node.choice(&["round"], |name| name))?;
    if table.get("file").is_none() {
        return Err(table.error("`file` is missing"));
    }
    // The format is only checked, since the file itself shows it.
    table.read("format", |node| node.choice(&["epd", "pgn"], |name| name))?;
    let order = table.read("order", |node| node.choice(&["sequential", "random"], |name| name))?;
    let order = if order == Some("random") { "fastchess" } else { "sequential" };
    let advance = if is_paired { "pair" } else { "game" };
    let mut settings = renamed(&table, OPENINGS_KEYS)?;
    settings.push(("openings.order", order.to_owned()));
    settings.push(("openings.advance", advance.to_owned()));
    Ok(settings)
}

fn renamed(table: &Node, keys: &[(&str, &'static str)]) -> Result<Settings, ConfigError> {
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
    let read_model = |node: &Node| match node.text()? {
        "bayesian" => Ok(Model::Bayesian),
        _ => gate::read_model(node),
    };
    let model = table.read("model", read_model)?.unwrap_or(Model::Normalised);
    Sprt::new(model, [number("elo0")?, number("elo1")?], number("alpha")?, number("beta")?)
        .map_err(|error| table.error(error.to_string()))
}
