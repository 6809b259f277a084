//! The table `[tune]`.

use kriegbench_game::EngineConfig;
use kriegbench_stats::tuning::{Goal, Problem};
use kriegbench_tournament::config::parameter::{self, Parameter};
use kriegbench_tournament::config::settings::MAX_ELO;
use kriegbench_tournament::config::variation;
use kriegbench_tournament::config::{Node, Origin};
use kriegbench_tournament::{Config, ConfigError};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value as Json};

use crate::table::{TableSpec, base_engine};

pub(super) const TABLE: TableSpec = TableSpec::new::<TuneTable>("tune");

const MAX_SETTINGS: usize = 16;
/// How finely a range is searched.
const SEARCH_STEPS: u32 = 400;

/// What `tune` looks for
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct TuneTable {
    /// The engine to start from
    #[expect(dead_code, reason = "it is read from the tree, which knows its place")]
    engine: Option<String>,
    /// Each setting with its range
    #[schemars(extend("type" = "object", "additionalProperties" = parameter::entry_schema()))]
    vary: Option<Json>,
    /// The most CPU time that a turn may cost
    max_turn_ms: Option<f64>,
    /// Or find the cheapest this far above the anchor
    #[schemars(range(min = -MAX_ELO, max = MAX_ELO))]
    min_elo: Option<f64>,
}

pub(super) struct TuningSpec {
    /// The engine to start from.
    pub(super) base: EngineConfig,
    pub(super) parameters: Vec<Parameter>,
    /// Its costs are in milliseconds.
    pub(super) problem: Problem,
}

impl TuningSpec {
    pub(super) fn of(config: &Config) -> Result<Self, ConfigError> {
        let table = &TABLE.of(config);
        let keys: TuneTable = table.deserialize()?;
        let base = base_engine(table, config)?.clone();
        if keys.vary.is_none() {
            return Err(table.error("[tune] needs settings to `vary`"));
        }
        let vary = table.blame("vary");
        let mut parameters = Parameter::read_table(&base, vary)?;
        if parameters.len() > MAX_SETTINGS {
            return Err(vary.error(format!("`vary` has a limit of {MAX_SETTINGS} settings")));
        }
        for parameter in &mut parameters {
            parameter.range.sort_by(f64::total_cmp);
            for end in parameter.range {
                variation::of(&base, &Map::new(), [(&*parameter, end)], &vary.origin)?;
            }
        }
        let places = |parameter: &Parameter| {
            parameter.values(SEARCH_STEPS).iter().map(|&value| parameter.place_of(value)).collect()
        };
        let axes = parameters.iter().map(places).collect();
        let goal = read_goal(table, &keys, config)?;
        Ok(Self { base, parameters, problem: Problem { axes, goal } })
    }

    /// The `table` that this was read from, with its engine spelt out.
    pub(super) fn to_json(&self, table: &Node) -> Json {
        let mut json = table.to_json();
        json["engine"] = self.base.name.clone().into();
        json
    }

    /// The engine whose settings are at this place.
    pub(super) fn engine_at(&self, place: &[f64]) -> Result<EngineConfig, ConfigError> {
        let values = self.parameters.iter().zip(place).map(|(each, &x)| (each, each.value_at(x)));
        variation::of(&self.base, &Map::new(), values, &Origin::Named("[tune]".to_owned()))
    }

    /// The place for which [`Self::engine_at`] gives `engine`, if there is one.
    pub(super) fn place_of(&self, engine: &EngineConfig) -> Option<Vec<f64>> {
        let place_on = |each: &Parameter| Some(each.place_of(each.value_in(engine)?));
        let place: Vec<f64> = self.parameters.iter().map(place_on).collect::<Option<_>>()?;
        (self.engine_at(&place).ok()?.name == engine.name).then_some(place)
    }
}

fn read_goal(table: &Node, keys: &TuneTable, config: &Config) -> Result<Goal, ConfigError> {
    let refuse = |reason| Err(table.blame("min_elo").error(reason));
    match (keys.max_turn_ms, keys.min_elo) {
        (None, None) => Ok(Goal::Strongest),
        (Some(milliseconds), None) if milliseconds > 0.0 => Ok(Goal::StrongestWithin(milliseconds)),
        (Some(_), None) => Err(table.blame("max_turn_ms").must_be("above 0")),
        (None, Some(elo)) if config.anchor.is_some() => Ok(Goal::CheapestAbove(elo)),
        (None, Some(_)) => refuse("`min_elo` needs an `anchor`: the engine that it counts from"),
        (Some(_), Some(_)) => refuse("give `max_turn_ms` or `min_elo`, and not both"),
    }
}
