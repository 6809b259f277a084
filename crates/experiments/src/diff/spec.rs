//! The table `[diff]`, and the run that a diff makes of a gate's config.

use kriegbench_game::{Adjudication, Measures};
use kriegbench_tournament::config::{Design, MAX_GAMES, Node, Policy, grid, spec};
use kriegbench_tournament::{Config, ConfigError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::gate;
use crate::table::TableSpec;

pub(super) const TABLE: TableSpec = TableSpec::new::<DiffTable>("diff");
/// Indices into the config's engines. The test driver is the first.
pub(super) const ENGINES: [usize; 2] = [1, 2];

const DEFAULT_PAIRS: u64 = 100;
/// Enough for a bare king, and for the fifty-move count to come near its limit.
pub const STEERED_PLIES: u32 = 200;
const NAME_SUFFIX: &str = "-diff";

/// The comparison of `diff`
#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct DiffTable {
    /// The most pairs of games that each engine plays against the test driver
    #[schemars(range(min = 1, max = MAX_GAMES / 4))]
    pairs: u64,
}

impl Default for DiffTable {
    fn default() -> Self {
        Self { pairs: DEFAULT_PAIRS }
    }
}

pub(super) fn configure(root: &Node, config: &mut Config) -> Result<(), ConfigError> {
    // The file's own `pairs` is the limit of its gate.
    let mut table = root.table(TABLE.name).into_owned();
    if let Some(given) = root.get("pairs").filter(|pairs| pairs.origin.is_argument()) {
        table.set(given.clone())?;
    }
    let table: DiffTable = table.deserialize()?;
    config.pairs = table.pairs;
    config.experiment.set_table(TABLE.name, &json!(table));

    let [candidate, baseline] =
        gate::engines_of(root, config)?.map(|at| config.engines[at].clone());
    let mut driver = spec::read("diff", "driver")?;
    while [&candidate.name, &baseline.name].contains(&&driver.name) {
        driver.name.push('_');
    }
    config.engines = vec![driver, candidate, baseline];
    config.design = Design::Gauntlet;
    config.anchor = None;
    if !config.name.ends_with(NAME_SUFFIX) {
        let stem = config.name.chars().take(grid::MAX_NAME_LENGTH - NAME_SUFFIX.len());
        config.name = stem.chain(NAME_SUFFIX.chars()).collect();
    }

    // Times would make each run's bytes its own, and scores must not end one game before its twin.
    config.measures = Measures { annotate: Some(false), ..Measures::default() };
    for conditions in &mut config.conditions {
        conditions.adjudication = Adjudication::default();
        if conditions.variant.has_perfect_info()
            && root.table("openings").get("steered_plies").is_none()
        {
            conditions.opening.steered_plies = STEERED_PLIES;
        }
    }
    // A forfeit is a finding.
    config.max_fault_share = Some(1.0);
    config.experiment.policy = Policy { needs_same_build: true, ..Policy::default() };
    Ok(())
}
