//! The table `[tune]`.

use kriegbench_game::EngineConfig;
use kriegbench_stats::tuning::{Goal, Problem};
use kriegbench_tournament::config::keys::{Key, Shape};
use kriegbench_tournament::config::{Node, Origin, keys};
use kriegbench_tournament::{Config, ConfigError};
use serde_json::{Map, Value as Json};

use crate::parameter::Parameter;
use crate::table::{TableSpec, base_engine, elo};
use crate::variation;

pub(super) const TABLE: TableSpec = TableSpec {
    name: "tune",
    about: "What `tune` looks for",
    keys: &[
        Key::new("engine", Shape::Text, "The engine to start from"),
        Key::new("vary", Shape::Other(keys::ranges), "Each setting with its range"),
        Key::new("max_turn_ms", Shape::Number, "The most CPU time that a turn may cost"),
        Key::new("min_elo", Shape::Number, "Or find the cheapest this far above the anchor"),
    ],
};

const MAX_SETTINGS: usize = 16;
/// How finely a range is searched.
const SEARCH_STEPS: u32 = 400;

pub(super) struct TuningSpec {
    /// The engine to start from.
    pub(super) base: EngineConfig,
    pub(super) parameters: Vec<Parameter>,
    /// Its costs are in milliseconds.
    pub(super) problem: Problem,
}

impl TuningSpec {
    pub(super) fn of(config: &Config) -> Result<Self, ConfigError> {
        match config.experiment.table(TABLE.name) {
            Some(table) => Self::read(table, config),
            None => Err(Origin::Named(config.name.clone()).error("[tune] is missing")),
        }
    }

    fn read(table: &Node, config: &Config) -> Result<Self, ConfigError> {
        table.expect_keys(TABLE.keys)?;
        let base = base_engine(table, config)?.clone();
        let vary =
            table.get("vary").ok_or_else(|| table.error("[tune] needs settings to `vary`"))?;
        let mut parameters = Parameter::read_table(vary)?;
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
        Ok(Self { base, parameters, problem: Problem { axes, goal: read_goal(table, config)? } })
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

fn read_goal(table: &Node, config: &Config) -> Result<Goal, ConfigError> {
    match (table.get("max_turn_ms"), table.get("min_elo")) {
        (None, None) => Ok(Goal::Strongest),
        (Some(limit), None) => match limit.number()? {
            milliseconds if milliseconds > 0.0 => Ok(Goal::StrongestWithin(milliseconds)),
            _ => Err(limit.must_be("above 0")),
        },
        (None, Some(elo)) if config.anchor.is_none() => {
            Err(elo.error("`min_elo` needs an `anchor`: the engine that it counts from"))
        }
        (None, Some(least)) => Ok(Goal::CheapestAbove(elo(least)?)),
        (Some(_), Some(elo)) => Err(elo.error("give `max_turn_ms` or `min_elo`, and not both")),
    }
}
