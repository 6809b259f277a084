//! The engines that differ only in the value of one setting, and in the keys that move along with it.
//! Their ratings lie on one curve.

use kriegbench_game::EngineConfig;
use kriegbench_tournament::ConfigError;
use kriegbench_tournament::config::Origin;
use kriegbench_tournament::config::engine::write_settings;
use kriegbench_tournament::config::parameter::Parameter;
use kriegbench_tournament::config::variation;
use serde_json::{Map, Value as Json};

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Family {
    pub(super) base: EngineConfig,
    /// The keys in which all members differ from `base`.
    pub(super) fixed: Map<String, Json>,
    pub(super) parameter: Parameter,
    /// Each is as far through its range as `parameter` is.
    pub(super) along: Vec<Parameter>,
    /// The run's engines, if `fixed` has an `env`. Before 0.2.0 their names held its values, and games
    /// are stored under those names.
    pub(super) stored: Vec<EngineConfig>,
}

impl Family {
    /// The engine with this value, under a name that tells it from all others.
    pub(super) fn member(&self, value: f64) -> Result<EngineConfig, ConfigError> {
        self.member_blaming(value, &Origin::Named("[calibrate]".to_owned()))
    }

    pub(super) fn member_blaming(
        &self,
        value: f64,
        origin: &Origin,
    ) -> Result<EngineConfig, ConfigError> {
        let values = std::iter::once((&self.parameter, value)).chain(self.along_at(value));
        let mut member = variation::of(&self.base, &self.fixed, values, origin)?;
        let is_same = |known: &&EngineConfig| {
            known.name.starts_with(&format!("{} ", self.base.name))
                && write_settings(known) == write_settings(&member)
        };
        if let Some(known) = self.stored.iter().find(is_same) {
            member.name.clone_from(&known.name);
        }
        Ok(member)
    }

    /// The keys that move along, with their values in the member that has this one.
    pub(super) fn along_at(&self, value: f64) -> impl Iterator<Item = (&Parameter, f64)> {
        let place = self.parameter.place_of(value);
        self.along.iter().map(move |parameter| (parameter, parameter.value_at(place)))
    }

    /// The value for which `engine` is a member, if it is one.
    pub(super) fn value_of(&self, engine: &EngineConfig) -> Option<f64> {
        let value = self.parameter.value_in(engine)?;
        if self.member(value).ok()?.name == engine.name { Some(value) } else { None }
    }
}
