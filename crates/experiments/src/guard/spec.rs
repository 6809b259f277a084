//! The table `[guard]`.

use kriegbench_stats::guard::{Guard as GuardTest, Target};
use kriegbench_tournament::config::settings::{MAX_ELO, Rating};
use kriegbench_tournament::config::{Node, Value, find_engine, schema};
use kriegbench_tournament::{Config, ConfigError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::table::{MAX_ELO_DISTANCE, TableSpec};

pub(super) const TABLE: TableSpec = TableSpec::new::<GuardTable>("guard");

const MAX_LEVELS: usize = 30;
/// The default tolerance, unless twice the margin of a rating is more.
const USUAL_TOLERANCE: f64 = 50.0;

/// What `guard` holds the levels to
#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct GuardTable {
    /// A level this many Elo off must be caught
    #[schemars(range(min = 1, max = MAX_ELO_DISTANCE))]
    tolerance: Option<f64>,
    /// Each level with its Elo above the anchor
    #[schemars(extend("type" = "object", "additionalProperties" = level_schema()))]
    levels: Json,
    /// The chance of missing such a level
    #[schemars(range(min = 1e-4, max = 0.25))]
    alpha: f64,
    /// The chance of any false alarm
    #[schemars(range(min = 1e-4, max = 0.25))]
    beta: f64,
}

impl Default for GuardTable {
    fn default() -> Self {
        Self { tolerance: None, levels: Json::Null, alpha: 0.05, beta: 0.05 }
    }
}

fn level_schema() -> Json {
    json!({ "anyOf": [schema::of::<f64>(), schema::of::<Rating>()] })
}

pub(super) struct GuardSpec {
    /// Indices into the config's engines: the anchor, and then the levels.
    pub(super) engines: Vec<usize>,
    pub(super) targets: Vec<Target>,
    pub(super) tolerance: f64,
    pub(super) alpha: f64,
    pub(super) beta: f64,
    /// The test before any game.
    pub(super) test: GuardTest,
}

impl GuardSpec {
    pub(super) fn of(config: &Config) -> Result<Self, ConfigError> {
        Self::read(&TABLE.of(config), config)
    }

    pub(super) fn read(table: &Node, config: &Config) -> Result<Self, ConfigError> {
        let GuardTable { tolerance, alpha, beta, .. } = table.deserialize()?;
        let Some(anchor) = config.anchor else {
            let reason = "a guard needs an `anchor`: the engine that its ratings count from";
            return Err(table.error(reason));
        };
        let levels = match table.get("levels") {
            Some(levels) => given_levels(levels, config, anchor)?,
            None => stored_levels(table, config, anchor)?,
        };
        if levels.len() > MAX_LEVELS {
            return Err(table.error(format!("a guard has a limit of {MAX_LEVELS} levels")));
        }
        let (levels, targets): (Vec<usize>, Vec<Target>) = levels.into_iter().unzip();
        let engines = [vec![anchor], levels].concat();
        // Twice each margin, rounded up to a multiple of 5.
        let margins = targets.iter().map(|target| (2.0 * target.margin / 5.0).ceil() * 5.0);
        let tolerance = tolerance.unwrap_or(margins.fold(USUAL_TOLERANCE, f64::max));
        let test = GuardTest::new(&targets, tolerance, alpha, beta).map_err(|loose| {
            table.blame("tolerance").error(format!(
                "the rating of {:?} is only known to {} Elo, which is too loose for a tolerance of \
                 {tolerance}; raise `tolerance` to {} or more, or calibrate with a finer `precision`",
                config.engines[engines[loose.engine]].name,
                targets[loose.engine - 1].margin,
                loose.least_tolerance.ceil()
            ))
        })?;
        Ok(Self { engines, targets, tolerance, alpha, beta, test })
    }

    pub(super) fn to_json(&self, config: &Config) -> Json {
        let level = |(&engine, target): (&usize, &Target)| {
            let rating = json!({ "elo": target.elo, "margin": target.margin });
            (config.engines[engine].name.clone(), rating)
        };
        let levels = self.engines[1..].iter().zip(&self.targets).map(level).collect();
        let Self { tolerance, alpha, beta, .. } = *self;
        json!(GuardTable { tolerance: Some(tolerance), levels, alpha, beta })
    }
}

fn given_levels(
    levels: &Node,
    config: &Config,
    anchor: usize,
) -> Result<Vec<(usize, Target)>, ConfigError> {
    if levels.entries().is_empty() {
        return Err(levels.must_be("a table of ratings, such as { easy = 0, hard = 150 }"));
    }
    let mut found: Vec<(usize, Target)> = Vec::new();
    for level in levels.entries() {
        let engine =
            find_engine(&Node::text_node("level", &level.key, &level.origin), &config.engines)?;
        if engine == anchor {
            return Err(level.error("the anchor is rated 0 whatever it does, so it is no level"));
        }
        if found.iter().any(|&(known, _)| known == engine) {
            return Err(level.error(format!("the level {:?} is given twice", level.key)));
        }
        let target = match level.value {
            Value::Table(_) => read_rating(level, config, engine, anchor)?,
            _ => Target { elo: level.number_in(-MAX_ELO..=MAX_ELO)?, margin: 0.0 },
        };
        found.push((engine, target));
    }
    Ok(found)
}

/// Each engine that has a `rating`.
fn stored_levels(
    table: &Node,
    config: &Config,
    anchor: usize,
) -> Result<Vec<(usize, Target)>, ConfigError> {
    let mut found = Vec::new();
    for (index, engine) in config.engines.iter().enumerate().filter(|&(at, _)| at != anchor) {
        if let Some(rating) = config.stored_rating(&engine.name) {
            found.push((index, read_rating(rating, config, index, anchor)?));
        }
    }
    if found.is_empty() {
        return Err(table.error(
            "no engine has a `rating`; `include` the levels.toml of a calibration that has confirmed \
             its levels, or give `levels` under [guard]",
        ));
    }
    Ok(found)
}

/// The rating of `engine`, which must have been measured as this config will measure it.
fn read_rating(
    table: &Node,
    config: &Config,
    engine: usize,
    anchor: usize,
) -> Result<Target, ConfigError> {
    let rating: Rating = table.deserialize()?;
    for (key, stored, own) in [
        ("anchor", rating.anchor.as_deref(), config.engines[anchor].name.as_str()),
        ("variant", rating.variant.as_deref(), config.variants[0].name()),
    ] {
        if let Some(stored) = stored.filter(|&stored| stored != own) {
            let name = &config.engines[engine].name;
            return Err(table.error(format!(
                "{name:?} was rated with the {key} {stored:?}, and this config has {own:?}"
            )));
        }
    }
    let elo = rating.elo.ok_or_else(|| table.error("a rating needs an `elo`"))?;
    Ok(Target { elo, margin: rating.margin })
}
