//! The flags of fastchess and cutechess-cli, translated into a config.

use std::path::{Path, PathBuf};

use kriegbench_notation::Notation;
use kriegbench_stats::{Model, Sprt};

use super::conditions::MAX_PLIES;
use super::tree::{Node, Value};
use super::{Config, ConfigError, Override, Purpose};
use crate::error::{Origin, suggest};

const FLAGS: &[&str] = &[
    "-engine",
    "-each",
    "-rounds",
    "-games",
    "-repeat",
    "-concurrency",
    "-force-concurrency",
    "-srand",
    "-openings",
    "-draw",
    "-resign",
    "-maxmoves",
    "-sprt",
    "-pgnout",
    "-tournament",
    "-variant",
    "-recover",
    "-event",
    "-site",
    "-ratinginterval",
    "-report",
    "-out",
];

/// A tournament as `kriegbench match` was given it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Match {
    /// The tournament.
    pub config: Config,
    /// The games to play. With `-games 1` that may leave the last pair half played.
    pub games: u64,
    /// The games to play at once.
    pub concurrency: usize,
    /// The test that may end it early.
    pub sprt: Option<Sprt>,
    /// Whether results are counted in pairs.
    pub is_pentanomial: bool,
    /// The pairs, or else the games, between two printings of the score. 0 for none.
    pub rating_interval: u64,
    /// Whether it goes on after an engine has crashed or stalled.
    pub recovers: bool,
    /// Where its games go as PGN.
    pub pgn: Option<PgnOut>,
    /// The PGN tag `Event`.
    pub event: Option<String>,
    /// The PGN tag `Site`.
    pub site: Option<String>,
    /// The run's folder, if one is named.
    pub folder: Option<PathBuf>,
}

/// What `-pgnout` asks for.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PgnOut {
    /// The file.
    pub path: PathBuf,
    /// How its moves are written.
    pub notation: Notation,
    /// Whether what it holds is kept.
    pub appends: bool,
    /// Whether scores and times are left out.
    pub is_minimal: bool,
}

/// A flag and the words up to the next one.
#[derive(Clone, Copy)]
struct Flag<'a> {
    name: &'a str,
    words: &'a [String],
}

impl<'a> Flag<'a> {
    fn origin(self) -> Origin {
        Origin::Named(format!("{} {}", self.name, self.words.join(" ")).trim_end().to_owned())
    }

    fn value(self) -> Result<&'a str, ConfigError> {
        match self.words {
            [word] => Ok(word),
            _ => Err(self.origin().error("expected one value")),
        }
    }

    fn node(self) -> Result<Node, ConfigError> {
        Ok(Node::from_argument(self.name, self.value()?, &self.origin()))
    }

    /// Its `key=value` words as a table with none but these keys.
    fn table(self, keys: &[&str]) -> Result<Node, ConfigError> {
        let origin = self.origin();
        let entries = self.words.iter().map(|word| match word.split_once('=') {
            Some((key, value)) if keys.contains(&key) => {
                Ok(Node::from_argument(key, value, &origin))
            }
            _ => Err(origin
                .error(format!("`{word}` is not supported; the keys are {}", keys.join(", ")))),
        });
        // The last of a key stands, and lookups take the first.
        Ok(Node {
            value: Value::Table(entries.rev().collect::<Result<_, _>>()?),
            ..Node::empty_table(self.name, &origin)
        })
    }
}

/// The flags, in order.
struct Flags<'a>(Vec<Flag<'a>>);

impl<'a> Flags<'a> {
    fn read(arguments: &'a [String]) -> Result<Self, ConfigError> {
        let is_flag = |word: &str| {
            word.strip_prefix('-').is_some_and(|rest| {
                rest.starts_with(|mark: char| mark.is_alphabetic() || mark == '-')
            })
        };
        let flags = arguments.chunk_by(|_, next| !is_flag(next)).map(|words| {
            let flag = Flag { name: &words[0], words: &words[1..] };
            if FLAGS.contains(&flag.name) {
                Ok(flag)
            } else {
                Err(Origin::Named(flag.name.to_owned())
                    .error(format!("this flag is not supported; {}", suggest(flag.name, FLAGS))))
            }
        });
        flags.collect::<Result<_, _>>().map(Self)
    }

    fn all(&self, name: &str) -> impl Iterator<Item = Flag<'a>> {
        self.0.iter().copied().filter(move |flag| flag.name == name)
    }

    fn last(&self, name: &str) -> Option<Flag<'a>> {
        self.all(name).last()
    }

    fn text(&self, name: &str) -> Result<Option<&'a str>, ConfigError> {
        self.last(name).map(Flag::value).transpose()
    }

    fn count(
        &self,
        name: &str,
        range: std::ops::RangeInclusive<u64>,
    ) -> Result<Option<u64>, ConfigError> {
        self.last(name).map(|flag| flag.node()?.integer(range)).transpose()
    }
}

impl Match {
    /// Reads the arguments of `kriegbench match`.
    ///
    /// # Errors
    /// If a flag or a value is wrong or not supported.
    pub fn from_flags(arguments: &[String]) -> Result<Self, ConfigError> {
        let flags = Flags::read(arguments)?;
        let here = Origin::Named("match".to_owned());
        let rounds = flags.count("-rounds", 1..=u32::MAX.into())?.unwrap_or(2);
        let last_word = flags.0.iter().rev().find(|flag| matches!(flag.name, "-games" | "-repeat"));
        let games_per_round = last_word
            .filter(|flag| !flag.words.is_empty())
            .map_or(Ok(2), |flag| flag.node()?.integer(1..=2))?;
        let is_paired = games_per_round == 2u8;

        let mut root = Node::empty_table("", &here);
        let engines = flags
            .all("-engine")
            .map(|flag| engine_table(flag, flags.all("-each")))
            .collect::<Result<Vec<_>, _>>()?;
        let sprt = flags.last("-sprt").map(read_sprt).transpose()?;
        if engines.len() < 2 || (engines.len() > 2 && (sprt.is_some() || !is_paired)) {
            return Err(
                here.error("give -engine at least twice, and exactly twice with -sprt or -games 1")
            );
        }
        root.entry(Node { value: Value::List(engines), ..Node::empty_table("engine", &here) })?;
        let mut overrides = vec![
            Override::new(
                "-rounds",
                "pairs",
                &if is_paired { rounds } else { rounds.div_ceil(2) }.to_string(),
            ),
            Override::new("match", "max_fault_share", "1"),
            Override::new("match", "rules.max_plies", &MAX_PLIES.to_string()),
            Override::new("match", "openings.random_plies", "0"),
        ];
        translate(&flags, is_paired, &mut overrides)?;
        let config = Config::resolve(root, Path::new("match"), &overrides, Purpose::Tournament)?;

        let report = flags
            .last("-report")
            .map(|flag| flag.table(&["penta"])?.read("penta", Node::boolean))
            .transpose()?;
        Ok(Self {
            games: if is_paired { config.games() } else { rounds },
            config,
            concurrency: flags.count("-concurrency", 1..=4096)?.unwrap_or(1) as usize,
            sprt,
            is_pentanomial: is_paired && report.flatten().unwrap_or(true),
            rating_interval: flags.count("-ratinginterval", 0..=u64::MAX)?.unwrap_or(10),
            recovers: flags.last("-recover").is_some(),
            pgn: flags.last("-pgnout").map(read_pgn_out).transpose()?,
            event: flags.text("-event")?.map(str::to_owned),
            site: flags.text("-site")?.map(str::to_owned),
            folder: flags.text("-out")?.map(PathBuf::from),
        })
    }
}

/// Adds an override for each flag that stands for keys of the config.
fn translate(
    flags: &Flags<'_>,
    is_paired: bool,
    overrides: &mut Vec<Override>,
) -> Result<(), ConfigError> {
    for &flag in &flags.0 {
        let argument = flag.origin().to_string();
        let mut set = |key: &str, value: &str| overrides.push(Override::new(&argument, key, value));
        let mut rename = |table: &Node, keys: &[(&str, &str, Option<&str>)]| {
            keys.iter().try_for_each(|&(theirs, ours, default)| {
                table.read(theirs, Node::word).map(|value| {
                    value.as_deref().or(default).iter().for_each(|value| set(ours, value))
                })
            })
        };
        match flag.name {
            "-draw" => rename(
                &flag.table(&["movenumber", "movecount", "score"])?,
                &[
                    ("score", "adjudication.draw_score", Some("0")),
                    ("movecount", "adjudication.draw_moves", None),
                    ("movenumber", "adjudication.draw_after_move", None),
                ],
            )?,
            "-resign" => rename(
                &flag.table(&["movecount", "score", "twosided"])?,
                &[
                    ("score", "adjudication.resign_score", Some("0")),
                    ("movecount", "adjudication.resign_moves", None),
                    ("twosided", "adjudication.resign_two_sided", None),
                ],
            )?,
            "-openings" => {
                let table = flag.table(&["file", "format", "order", "plies", "start"])?;
                table.get("file").ok_or_else(|| table.error("`file` is missing"))?;
                table.read("format", |node| node.choice(&["epd", "pgn"], |name| name))?;
                rename(
                    &table,
                    &[
                        ("file", "openings.book", None),
                        ("plies", "openings.plies", None),
                        ("start", "openings.start", None),
                    ],
                )?;
                let order = table
                    .read("order", |node| node.choice(&["sequential", "random"], |name| name))?;
                set(
                    "openings.order",
                    if order == Some("random") { "shuffle" } else { "sequential" },
                );
                set("openings.advance", if is_paired { "pair" } else { "game" });
            }
            "-srand" => set("seed", flag.value()?),
            "-maxmoves" => set("adjudication.max_moves", flag.value()?),
            "-tournament" => set("schedule", &flag.value()?.replace("roundrobin", "round-robin")),
            "-recover" | "-force-concurrency" if !flag.words.is_empty() => {
                return Err(flag.origin().error("expected no value"));
            }
            _ => {}
        }
    }
    let variant = flags.last("-variant").map(|flag| {
        flag.node()?.choice(&["standard", "fischerandom", "chess960", "kriegspiel"], |name| name)
    });
    let variant = variant
        .transpose()?
        .unwrap_or("standard")
        .replace("standard", "orthodox")
        .replace("fischerandom", "chess960");
    overrides.push(Override::new("-variant", "variants", &variant));
    Ok(())
}

/// As in fastchess, `-each` has the last word.
fn engine_table<'a>(
    own: Flag<'a>,
    shared: impl Iterator<Item = Flag<'a>>,
) -> Result<Node, ConfigError> {
    let mut table = Node::empty_table("engine", &own.origin());
    table.entry(Node::from_argument("margin_ms", "0", &own.origin()))?;
    for (flag, word) in [own]
        .into_iter()
        .chain(shared)
        .flat_map(|flag| flag.words.iter().map(move |word| (flag, word)))
    {
        let origin = Origin::Named(format!("{} {word}", flag.name));
        let (key, value) =
            word.split_once('=').ok_or_else(|| origin.error("expected KEY=VALUE"))?;
        let (text, typed) = (
            |key| Node::text_node(key, value, &origin),
            |key| Node::from_argument(key, value, &origin),
        );
        let node = match key {
            "name" | "dir" => text(key),
            "cmd" => text("command"),
            "tc" if value == "inf" || value == "infinite" => continue,
            "tc" => text(key),
            "nodes" | "depth" | "timeout_ms" => typed(key),
            "plies" => typed("depth"),
            "timemargin" => typed("margin_ms"),
            "proto" if value == "uci" => continue,
            "restart" => Node {
                value: Value::Boolean(
                    text(key).choice(&["on", "off", "auto"], |name| name)? == "on",
                ),
                ..text(key)
            },
            "st" => {
                let seconds = value
                    .parse::<f64>()
                    .ok()
                    .filter(|seconds| *seconds > 0.0)
                    .ok_or_else(|| text(key).must_be("a number of seconds"))?;
                Node {
                    value: Value::Integer((seconds * 1000.0).round() as i128),
                    ..text("movetime_ms")
                }
            }
            "args" => {
                let words = shlex::split(value)
                    .ok_or_else(|| origin.error("a quotation mark is never closed"))?;
                Node {
                    value: Value::List(
                        words.iter().map(|word| Node::text_node(key, word, &origin)).collect(),
                    ),
                    ..text(key)
                }
            }
            _ => {
                let name = key
                    .strip_prefix("option.")
                    .ok_or_else(|| origin.error("this is not supported"))?;
                *table.entry(Node::empty_table("options", &origin))?.entry(text(name))? =
                    text(name);
                continue;
            }
        };
        *table.entry(node.clone())? = node.clone();
    }
    let command =
        Path::new(table.get("command").ok_or_else(|| table.error("`cmd` is missing"))?.text()?);
    let name = Node::text_node(
        "name",
        &command.file_name().unwrap_or_default().to_string_lossy(),
        &own.origin(),
    );
    table.entry(name)?;
    Ok(table)
}

fn read_sprt(flag: Flag<'_>) -> Result<Sprt, ConfigError> {
    let table = flag.table(&["elo0", "elo1", "alpha", "beta", "model"])?;
    let number = |key: &str| {
        let node = table.get(key).ok_or_else(|| table.error(format!("`{key}` is missing")))?;
        node.word()?.parse::<f64>().map_err(|_| node.must_be("a number"))
    };
    let model = table.read("model", |node| {
        node.choice(&["normalized", "normalised", "logistic"], |name| name)
    })?;
    let model = if model == Some("logistic") { Model::Logistic } else { Model::Normalised };
    Sprt::new(model, [number("elo0")?, number("elo1")?], number("alpha")?, number("beta")?)
        .map_err(|error| table.error(error.to_string()))
}

fn read_pgn_out(flag: Flag<'_>) -> Result<PgnOut, ConfigError> {
    // cutechess-cli's form has no keys.
    if let [path, rest @ ..] = flag.words
        && !path.contains('=')
        && rest.iter().all(|word| word == "min")
    {
        return Ok(PgnOut {
            notation: Notation::San,
            path: path.into(),
            appends: true,
            is_minimal: !rest.is_empty(),
        });
    }
    let table = flag.table(&["file", "notation", "append", "min"])?;
    let name = |notation| if notation == Notation::Long { "lan" } else { Notation::name(notation) };
    let notation =
        table.read("notation", |node| node.choice(Notation::ALL, name))?.unwrap_or_default();
    Ok(PgnOut {
        notation,
        path: table
            .read("file", Node::word)?
            .ok_or_else(|| table.error("`file` is missing"))?
            .into(),
        appends: table.read("append", Node::boolean)?.unwrap_or(true),
        is_minimal: table.read("min", Node::boolean)?.unwrap_or(false),
    })
}
