//! A tournament's config: read from TOML, checked, and with every default filled in.

pub(crate) mod calibrate;
pub(crate) mod conditions;
mod engines;
mod entrant;
mod fastchess;
mod file;
mod one_game;
mod overrides;
mod part;
mod purpose;
pub(crate) mod spec;
mod sprt;
mod stored;
#[cfg(test)]
mod tests;
mod text;
mod tree;

use std::path::Path;

use self::calibrate::Brief;
pub(crate) use self::engines::MAX_ENGINES;
pub use self::fastchess::{Match, PgnOut};
pub use self::overrides::Override;
pub(crate) use self::purpose::Purpose;
use self::sprt::Trial;
pub(crate) use self::tree::Node;
pub use crate::error::ConfigError;
pub(crate) use crate::error::suggest;
use crate::game::Measures;
use crate::schedule::{Part, Stage};
use crate::{Caveat, Conditions, Entrant, Variant};

const KEYS: &[&str] = &[
    "name",
    "seed",
    "variants",
    "pairs",
    "schedule",
    "anchor",
    "brier",
    "annotate",
    "timing",
    "sprt",
    "calibrate",
    "max_fault_share",
    "include",
    "rules",
    "openings",
    "adjudication",
    "engine",
];

const DEFAULT_PAIRS: u64 = 100;
const DEFAULT_BUDGET: u64 = 25_000;
const DEFAULT_MAX_FAULT_SHARE: f64 = 0.02;
const MAX_GAMES: u64 = 1_000_000_000;

/// Who meets whom.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    RoundRobin,
    /// The first engine against each of the others.
    Gauntlet,
}

impl Format {
    fn name(self) -> &'static str {
        match self {
            Self::RoundRobin => "round-robin",
            Self::Gauntlet => "gauntlet",
        }
    }
}

/// A tournament that can be played: its values have all been checked.
#[derive(Clone, Debug, PartialEq)]
pub struct Config {
    pub(crate) name: String,
    pub(crate) seed: u64,
    /// Whether the seed was drawn at random, so that a stored run's own may replace it.
    pub(crate) is_seed_drawn: bool,
    pub(crate) variants: Vec<Variant>,
    /// One for each variant.
    pub(crate) conditions: Vec<Conditions>,
    pub(crate) pairs: u64,
    pub(crate) format: Format,
    pub(crate) anchor: Option<usize>,
    pub(crate) measures: Measures,
    pub(crate) max_fault_share: Option<f64>,
    pub(crate) engines: Vec<Entrant>,
    pub(crate) purpose: Purpose,
    pub(crate) trial: Option<Trial>,
    pub(crate) brief: Option<Brief>,
    /// The schedule of a calibration so far.
    pub(crate) stages: Vec<Stage>,
    pub(crate) part: Part,
}

impl Config {
    /// Reads the file at `path`, or standard input for `-`.
    ///
    /// # Errors
    /// If the file cannot be read, or anything in it or in `overrides` is wrong.
    pub fn load(path: &Path, overrides: &[Override]) -> Result<Self, ConfigError> {
        Self::resolve(file::read(path)?, path, overrides, Purpose::Tournament)
    }

    /// Reads `text` as if it were the file at `path`.
    ///
    /// # Errors
    /// If anything in `text` or in `overrides` is wrong.
    pub fn parse(
        path: impl AsRef<Path>,
        text: &str,
        overrides: &[Override],
    ) -> Result<Self, ConfigError> {
        let path = path.as_ref();
        Self::resolve(
            Node::from_toml(&path.display().to_string(), text)?,
            path,
            overrides,
            Purpose::Tournament,
        )
    }

    fn assemble(mut root: Node, path: &Path, overrides: &[Override]) -> Result<Node, ConfigError> {
        // An override may change what is included, or an engine that is included.
        let (of_engines, others): (Vec<_>, Vec<_>) =
            overrides.iter().partition(|change| change.is_of_engine());
        others.iter().for_each(|change| change.displace_openings(&mut root));
        others.iter().try_for_each(|change| change.apply(&mut root))?;
        root.expect_keys(KEYS)?;
        file::include_engines(&mut root, path.parent().unwrap_or(Path::new("")))?;
        of_engines.iter().try_for_each(|change| change.apply(&mut root))?;
        Ok(root)
    }

    fn resolve(
        root: Node,
        path: &Path,
        overrides: &[Override],
        purpose: Purpose,
    ) -> Result<Self, ConfigError> {
        let root = Self::assemble(root, path, overrides)?;
        let stem = path
            .file_stem()
            .filter(|&stem| stem != "-")
            .map_or("run".into(), |stem| stem.to_string_lossy());
        let variants =
            root.read("variants", read_variants)?.unwrap_or_else(|| vec![Variant::Kriegspiel]);
        let engines = engines::read_all(root.get("engine").map_or(&[], Node::items))?;
        let formats = [Format::RoundRobin, Format::Gauntlet];
        let (seed, is_seed_drawn) = read_seed(&root)?;
        let anchor = root.read("anchor", |node| find_engine(node, &engines))?;
        let no_table = Node::empty_table("sprt", &root.origin);
        let trial = root.get("sprt").or((purpose == Purpose::Gate).then_some(&no_table));
        let trial = trial.map(|table| Trial::read(table, &engines)).transpose()?;
        let default_pairs = match &trial {
            _ if purpose == Purpose::Calibration => DEFAULT_BUDGET,
            Some(trial) => trial.enough_pairs().min(MAX_GAMES / 2),
            None => DEFAULT_PAIRS,
        };
        let is_grid =
            purpose == Purpose::Tournament && root.get("engine").is_some_and(engines::has_grid);
        let config = Self {
            name: root.read("name", engines::read_name)?.unwrap_or(&stem).to_owned(),
            seed,
            is_seed_drawn,
            conditions: variants
                .iter()
                .map(|&variant| conditions::read(&root, variant))
                .collect::<Result<_, _>>()?,
            variants,
            pairs: root
                .read("pairs", |node| node.integer(1..=MAX_GAMES / 2))?
                .unwrap_or(default_pairs),
            format: root
                .read("schedule", |node| node.choice(&formats, Format::name))?
                .unwrap_or(formats[0]),
            anchor,
            measures: Measures {
                brier: root.read("brier", Node::boolean)?.unwrap_or(false),
                annotate: root.read("annotate", Node::boolean)?,
                timing: root.read("timing", Node::boolean)?.unwrap_or(is_grid),
            },
            max_fault_share: root.read("max_fault_share", Node::share)?,
            purpose,
            trial,
            brief: root.read("calibrate", |table| Brief::read(table, &engines, anchor))?,
            stages: Vec::new(),
            part: Part::WHOLE,
            engines,
        };
        config.check_purpose(&root)?;
        Ok(config)
    }

    /// The tournament's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name as that of a folder, which stays inside its parent whatever the name holds.
    pub fn folder_name(&self) -> String {
        let is_plain =
            |character: char| character.is_alphanumeric() || "-_.+=, ".contains(character);
        let name = self.name.replace(|character| !is_plain(character), "_");
        if name.starts_with('.') { format!("_{name}") } else { name }
    }

    /// The tournament's seed.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Whether no seed was given, so that it was drawn or taken from the stored run.
    pub fn is_seed_drawn(&self) -> bool {
        self.is_seed_drawn
    }

    /// The pairs of games for each pairing and variant.
    pub fn pairs(&self) -> u64 {
        self.pairs
    }

    /// The share of the games that may be forfeited.
    pub(crate) fn max_fault_share(&self) -> f64 {
        self.max_fault_share.unwrap_or(if self.purpose == Purpose::Gate {
            0.0
        } else {
            DEFAULT_MAX_FAULT_SHARE
        })
    }

    /// The engines, with grids expanded.
    pub fn engines(&self) -> &[Entrant] {
        &self.engines
    }

    /// The file of its opening book.
    pub fn book(&self) -> Option<&Path> {
        self.conditions[0].book.as_ref().map(|book| book.path.as_path())
    }

    /// The command that plays it: `run`, `gate` or `calibrate`.
    pub fn command(&self) -> &'static str {
        self.purpose.command()
    }

    /// The rules and openings of each variant.
    pub fn conditions(&self) -> &[Conditions] {
        &self.conditions
    }

    /// A caveat for each engine whose settings play a variant just as an earlier engine's do.
    pub(crate) fn twins(&self) -> Vec<Caveat> {
        let mut caveats = Vec::new();
        for &variant in self.variants.iter().filter(|_| self.purpose == Purpose::Tournament) {
            let playing: Vec<&Entrant> =
                self.engines.iter().filter(|entrant| entrant.plays(variant)).collect();

            for (index, &entrant) in playing.iter().enumerate() {
                if let Some(twin) =
                    playing[..index].iter().find(|&&other| other.is_twin_of(entrant, variant))
                {
                    caveats.push(Caveat::Twins(variant, [twin.name.clone(), entrant.name.clone()]));
                }
            }
        }
        caveats
    }
}

/// The seed, and whether it was drawn at random.
fn read_seed(root: &Node) -> Result<(u64, bool), ConfigError> {
    let is_given =
        |node: &&Node| !node.text().is_ok_and(|text| text.eq_ignore_ascii_case("random"));
    if let Some(node) = root.get("seed").filter(is_given) {
        return Ok((node.seed()?, false));
    }
    let drawn = getrandom::u64()
        .map_err(|error| root.error(format!("cannot draw a seed ({error}); set `seed`")))?;
    // 63 bits, so that it can be pasted into any TOML file.
    Ok((drawn >> 1, true))
}

fn read_variants(node: &Node) -> Result<Vec<Variant>, ConfigError> {
    let mut variants = Vec::new();
    for item in node.items() {
        let variant = item.choice(Variant::ALL, Variant::name)?;
        if variants.contains(&variant) {
            return Err(item.error(format!("{variant} is listed twice")));
        }
        variants.push(variant);
    }
    if variants.is_empty() { Err(node.must_be("a list of variants")) } else { Ok(variants) }
}

fn find_engine(node: &Node, engines: &[Entrant]) -> Result<usize, ConfigError> {
    let name = node.text()?;
    let names: Vec<&str> = engines.iter().map(|entrant| entrant.name.as_str()).collect();
    let exact = names.iter().position(|&other| other == name);
    exact.or_else(|| names.iter().position(|other| other.eq_ignore_ascii_case(name))).ok_or_else(
        || {
            node.error(format!(
                "the {} {name:?} is not one of the engines; {}",
                node.key,
                suggest(name, &names)
            ))
        },
    )
}

/// A hint for a key that is in the wrong table, or that another runner has.
fn home_of(key: &str) -> Option<String> {
    match key {
        "games" | "rounds" => return Some("the length of a run is `pairs`".to_owned()),
        "concurrency" | "threads" => return Some("that is the option --threads".to_owned()),
        "cmd" => return Some("did you mean `command`?".to_owned()),
        _ => {}
    }
    let homes = [
        (KEYS, "at the top of the file, above the first table"),
        (conditions::RULES_KEYS, "under [rules]"),
        (conditions::OPENINGS_KEYS, "under [openings]"),
        (conditions::ADJUDICATION_KEYS, "under [adjudication]"),
        (engines::KEYS, "in an [[engine]] table"),
        (sprt::KEYS, "under [sprt]"),
        (calibrate::KEYS, "under [calibrate]"),
    ];
    homes.iter().find(|home| home.0.contains(&key)).map(|home| format!("it belongs {}", home.1))
}
