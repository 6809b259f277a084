//! The table `[guard]`.

use kriegbench_stats::guard::{Guard as GuardTest, Target};
use kriegbench_tournament::config::keys::{Key, Shape};
use kriegbench_tournament::config::settings::RATING_KEYS;
use kriegbench_tournament::config::{Node, Origin, Value, find_engine, keys};
use kriegbench_tournament::{Config, ConfigError};
use serde_json::{Map, Value as Json, json};

use crate::table::{MAX_ELO, TableSpec, elo, elo_distance};

pub(super) const TABLE: TableSpec = TableSpec {
    name: "guard",
    about: "What `guard` holds the levels to",
    keys: &[
        Key::new("tolerance", Shape::Number, "A level this many Elo off must be caught"),
        Key::new("levels", Shape::Other(levels_schema), "Each level with its Elo above the anchor"),
        Key::new("alpha", Shape::Share, "The chance of missing such a level"),
        Key::new("beta", Shape::Share, "The chance of any false alarm"),
    ],
};

/// `elo` and `margin`.
const TARGET_KEYS: &[Key] = RATING_KEYS.split_at(2).0;
const MAX_LEVELS: usize = 30;
/// The default tolerance, unless twice the margin of a rating is more.
const USUAL_TOLERANCE: f64 = 50.0;
const LEAST_ERROR_RATE: f64 = 1e-4;
const MAX_ERROR_RATE: f64 = 0.25;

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
        let absent = Node::empty_table(TABLE.name, &Origin::Named(config.name.clone()));
        Self::read(config.experiment.table(TABLE.name).unwrap_or(&absent), config)
    }

    pub(super) fn read(table: &Node, config: &Config) -> Result<Self, ConfigError> {
        table.expect_keys(TABLE.keys)?;
        let Some(anchor) = config.anchor else {
            return Err(
                table.error("a guard needs an `anchor`: the engine that its ratings count from")
            );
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
        let margins = targets.iter().map(|target| (2.0 * target.margin / 5.0).ceil() * 5.0);
        let tolerance = table.read("tolerance", elo_distance)?;
        let tolerance = tolerance.unwrap_or(margins.fold(USUAL_TOLERANCE, f64::max));
        let alpha = table.read("alpha", read_error_rate)?.unwrap_or(0.05);
        let beta = table.read("beta", read_error_rate)?.unwrap_or(0.05);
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
        let levels: Map<_, _> = self.engines[1..].iter().zip(&self.targets).map(level).collect();
        json!({ "tolerance": self.tolerance, "levels": levels, "alpha": self.alpha, "beta": self.beta })
    }
}

fn levels_schema() -> Json {
    keys::map_of(&json!({ "anyOf": [Shape::Number.schema(), Shape::Table(TARGET_KEYS).schema()] }))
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
            Value::Table(_) => read_target(level.expect_keys(TARGET_KEYS)?)?,
            _ => Target { elo: elo(level)?, margin: 0.0 },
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
        let Some(rating) = config.stored_rating(&engine.name) else { continue };
        rating.expect_keys(RATING_KEYS)?;
        let own_anchor = config.engines[anchor].name.as_str();
        for (key, own) in [("anchor", own_anchor), ("variant", config.variants[0].name())] {
            if let Some(stored) = rating.read(key, Node::text)?.filter(|&stored| stored != own) {
                return Err(rating.error(format!(
                    "{:?} was rated with the {key} {stored:?}, and this config has {own:?}",
                    engine.name
                )));
            }
        }
        found.push((index, read_target(rating)?));
    }
    if found.is_empty() {
        return Err(table.error(
            "no engine has a `rating`; `include` the levels.toml of a calibration, or give `levels` \
             under [guard]",
        ));
    }
    Ok(found)
}

fn read_target(rating: &Node) -> Result<Target, ConfigError> {
    let elo = rating.read("elo", elo)?.ok_or_else(|| rating.error("a rating needs an `elo`"))?;
    let read_margin = |node: &Node| match node.number()? {
        margin if (0.0..=MAX_ELO).contains(&margin) => Ok(margin),
        _ => Err(node.must_be(&format!("from 0 to {MAX_ELO} Elo"))),
    };
    Ok(Target { elo, margin: rating.read("margin", read_margin)?.unwrap_or(0.0) })
}

fn read_error_rate(node: &Node) -> Result<f64, ConfigError> {
    match node.number()? {
        rate if (LEAST_ERROR_RATE..=MAX_ERROR_RATE).contains(&rate) => Ok(rate),
        _ => Err(node.must_be(&format!("from {LEAST_ERROR_RATE} to {MAX_ERROR_RATE}"))),
    }
}
