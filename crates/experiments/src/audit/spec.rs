//! The table `[audit]`.

use kriegbench_tournament::config::keys::{Key, Shape};
use kriegbench_tournament::config::{Node, Origin, find_engine};
use kriegbench_tournament::{Config, ConfigError};
use serde_json::{Value as Json, json};

use crate::table::TableSpec;

pub(super) const TABLE: TableSpec = TableSpec {
    name: "audit",
    about: "How `audit` searches",
    keys: &[
        Key::new("engine", Shape::Text, "The engine that is audited"),
        Key::new("finisher", Shape::Text, "The engine that plays the lines out"),
        Key::new("effort", Shape::Count(1, MAX_EFFORT as u64), "The length of the search"),
        Key::new("games", Shape::Count(2, MAX_GAMES), "The games that measure each line"),
        Key::new("endgame_games", Shape::Count(0, MAX_GAMES), "The games of each ending"),
        Key::new("max_gain", Shape::Number, "The Elo that a line may gain"),
    ],
};

const MAX_EFFORT: u32 = 100;
const MAX_GAMES: u64 = 1_000_000;

pub(super) struct AuditSpec {
    /// The engine that is audited, as an index into the config's.
    pub(super) target: usize,
    /// The engine that plays the lines out, if one is named.
    pub(super) finisher: Option<usize>,
    pub(super) effort: u32,
    /// The games that measure each line.
    pub(super) games: u64,
    /// The games of each ending against each defender.
    pub(super) endgame_games: u64,
    /// The Elo that a line may gain over par.
    pub(super) max_gain: f64,
}

impl AuditSpec {
    pub(super) fn of(config: &Config) -> Result<Self, ConfigError> {
        let absent = Node::empty_table(TABLE.name, &Origin::Named(config.name.clone()));
        let table = config.experiment.table(TABLE.name).unwrap_or(&absent);
        table.expect_keys(TABLE.keys)?;
        let named = |key| table.read(key, |node| find_engine(node, &config.engines));
        let target = match (named("engine")?, config.engines.len()) {
            (Some(target), _) => target,
            (None, 1) => 0,
            (None, _) => return Err(table.error("name the `engine` to audit")),
        };
        let count = |key, least| table.read(key, |node| node.integer(least..=MAX_GAMES));
        Ok(Self {
            target,
            finisher: named("finisher")?,
            effort: table.read("effort", |node| node.integer(1..=MAX_EFFORT))?.unwrap_or(10),
            games: count("games", 2)?.unwrap_or(400),
            endgame_games: count("endgame_games", 0)?.unwrap_or(200),
            max_gain: table.read("max_gain", read_gain)?.unwrap_or(100.0),
        })
    }

    pub(super) fn to_json(&self, config: &Config) -> Json {
        json!({
            "engine": config.engines[self.target].name,
            "finisher": self.finisher.map(|finisher| &config.engines[finisher].name),
            "effort": self.effort,
            "games": self.games,
            "endgame_games": self.endgame_games,
            "max_gain": self.max_gain,
        })
    }
}

fn read_gain(node: &Node) -> Result<f64, ConfigError> {
    let elo = node.number()?;
    if (0.0..=2000.0).contains(&elo) { Ok(elo) } else { Err(node.must_be("from 0 to 2000 Elo")) }
}
