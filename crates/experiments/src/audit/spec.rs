//! The table `[audit]`.

use kriegbench_tournament::config::find_engine;
use kriegbench_tournament::{Config, ConfigError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::table::TableSpec;

pub(super) const TABLE: TableSpec = TableSpec::new::<AuditSpec>("audit");

pub(super) const MAX_GAMES: u64 = 1_000_000;

/// How `audit` searches
#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct AuditSpec {
    /// The engine that is audited
    #[serde(rename = "engine")]
    target_name: Option<String>,
    /// The engine that plays the lines out
    #[serde(rename = "finisher")]
    finisher_name: Option<String>,
    /// The length of the search
    #[schemars(range(min = 1, max = 100))]
    pub(super) effort: u32,
    /// The games that measure each line
    #[schemars(range(min = 2, max = MAX_GAMES))]
    pub(super) games: u64,
    /// The games of each ending against each defender
    #[schemars(range(max = MAX_GAMES))]
    pub(super) endgame_games: u64,
    /// The Elo that a line may gain
    #[schemars(range(min = 0, max = 2000))]
    pub(super) max_gain: f64,
    /// The share of a won ending's games that a king that sits beside its pawn may save
    #[schemars(range(min = 0, max = 1))]
    pub(super) max_thrown: f64,
    /// The two engines, as indices into the config's.
    #[serde(skip)]
    pub(super) target: usize,
    #[serde(skip)]
    pub(super) finisher: Option<usize>,
}

impl Default for AuditSpec {
    fn default() -> Self {
        Self {
            target_name: None,
            finisher_name: None,
            effort: 10,
            games: 400,
            endgame_games: 200,
            max_gain: 100.0,
            max_thrown: 0.1,
            target: 0,
            finisher: None,
        }
    }
}

impl AuditSpec {
    pub(super) fn of(config: &Config) -> Result<Self, ConfigError> {
        let table = TABLE.of(config);
        let mut spec: Self = table.deserialize()?;
        let named = |key| table.read(key, |node| find_engine(node, &config.engines));
        spec.target = match (named("engine")?, config.engines.len()) {
            (Some(target), _) => target,
            (None, 1) => 0,
            (None, _) => return Err(table.error("name the `engine` to audit")),
        };
        spec.finisher = named("finisher")?;
        // A run stores the names as the engines spell them.
        spec.target_name = Some(config.engines[spec.target].name.clone());
        spec.finisher_name = spec.finisher.map(|finisher| config.engines[finisher].name.clone());
        Ok(spec)
    }
}
