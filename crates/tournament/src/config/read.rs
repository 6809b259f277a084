//! From the tree of a file to its checked config.

use std::ops::RangeInclusive;
use std::path::Path;
use std::time::Duration;

use kriegbench_game::{Conditions, Measures, Variant};
use kriegbench_referee::RuleSet;

use super::affinity::Affinity;
use super::checked::Config;
use super::design::Design;
use super::engine::{self, find_engine, read_variants};
use super::error::ConfigError;
use super::experiment::{ExperimentConfig, TOURNAMENT};
use super::overrides::Override;
use super::part::Part;
use super::top_level::{self, TopLevel, with_hint};
use super::tree::Node;
use super::{conditions, env, file, grid};

const TIMES: RangeInclusive<Duration> = Duration::from_secs(1)..=Duration::from_hours(366 * 24);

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
    root.expect_keys(&[&top_level::keys(), experiment_tables].concat()).map_err(with_hint)?;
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
        let config = Self::read_with_driver(root, path)?;
        match config.engines.iter().position(|engine| engine.is_driver()) {
            Some(index) => Err(config.engine_tables[index].blame("kind").error(
                "the test driver sees the board, so it is no engine of a config; `diff` adds it by itself",
            )),
            None => Ok(config),
        }
    }

    /// The same for a stored config, to which `diff` or `play` may have added the test driver.
    pub(super) fn read_with_driver(root: &Node, path: &Path) -> Result<Self, ConfigError> {
        // These two have rules that their schemas do not state.
        root.read("name", grid::read_name)?;
        root.read("variants", read_variants)?;
        let top = root.deserialize_over(&TopLevel::default_for(path))?;
        let (seed, is_seed_drawn) = read_seed(root)?;
        let variants: Vec<Variant> =
            top.variants.iter().filter_map(|name| Variant::named(name)).collect();
        let is_gauntlet = top.schedule == Design::Gauntlet.name();
        let engine_tables = grid::expand(root.list("engine")).map_err(with_hint)?;
        let engines = engine_tables.iter().map(engine::read).collect::<Result<Vec<_>, _>>()?;
        grid::check_names(&engine_tables)?;
        let conditions = variants.iter().map(|&variant| conditions::read(root, variant));
        let conditions = conditions.collect::<Result<Vec<_>, _>>().map_err(with_hint)?;

        let own_keys = top_level::keys();
        let tables = root.entries().iter().filter(|entry| !own_keys.contains(&entry.key.as_str()));
        let mut experiment = ExperimentConfig::named(TOURNAMENT);
        experiment.tables = tables.cloned().collect();

        let affinity = root.read("affinity", Affinity::read)?.unwrap_or_default();
        let mut warnings = idle_keys(root, &top, &conditions);
        if affinity != Affinity::Off && kriegbench_external::platform::available_cpus().is_none() {
            warnings.push("`affinity` has no effect on this system".to_owned());
        }
        Ok(Self {
            name: top.name,
            seed,
            is_seed_drawn,
            variants,
            conditions,
            pairs: top.pairs,
            design: if is_gauntlet { Design::Gauntlet } else { Design::RoundRobin },
            anchor: root.read("anchor", |node| find_engine(node, &engines))?,
            measures: Measures { brier: top.brier, annotate: top.annotate, timing: top.timing },
            max_fault_share: top.max_fault_share,
            affinity,
            time: root.read("time", read_time)?,
            engines,
            engine_tables,
            experiment,
            part: Part::WHOLE,
            warnings,
        })
    }
}

/// A warning for each key that none of the variants has a use for.
fn idle_keys(root: &Node, top: &TopLevel, conditions: &[Conditions]) -> Vec<String> {
    let mut warnings = Vec::new();
    let has_perfect_info = |each: &Conditions| each.variant.has_perfect_info();
    if !conditions.iter().any(has_perfect_info) && !root.table("adjudication").entries().is_empty()
    {
        let advice = "`rules.max_plies` is what ends a long game there";
        warnings.push(format!("[adjudication] has no effect in kriegspiel; {advice}"));
    }
    if conditions.iter().all(has_perfect_info) {
        if conditions[0].referee != RuleSet::STANDARD {
            warnings.push("`rules.referee` has no effect outside kriegspiel".to_owned());
        }
        if top.brier {
            warnings.push("`brier` has no effect outside kriegspiel".to_owned());
        }
    }
    warnings
}

fn read_time(node: &Node) -> Result<Duration, ConfigError> {
    // A capital M would be months.
    let time =
        node.text().ok().and_then(|text| humantime::parse_duration(&text.to_lowercase()).ok());
    time.filter(|time| TIMES.contains(time)).ok_or_else(|| {
        node.must_be("a time from a second to a year with its unit, such as 90s, 10m or 2h")
    })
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
