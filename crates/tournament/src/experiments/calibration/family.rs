//! The engines that differ only in the value of one setting. Their ratings lie on one curve.

use serde_json::{Map, Value as Json};

use super::parameter::Parameter;
use crate::config::{Node, engine};
use crate::error::{ConfigError, Origin};
use crate::game::Entrant;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Family {
    pub(super) base: Entrant,
    /// The keys in which all members differ from `base`.
    pub(super) fixed: Map<String, Json>,
    pub(super) parameter: Parameter,
}

impl Family {
    /// The engine with this value, under a name that tells it from all others.
    pub(super) fn member(&self, value: f64) -> Result<Entrant, ConfigError> {
        self.member_blaming(value, &Origin::Named("[calibrate]".to_owned()))
    }

    pub(super) fn member_blaming(
        &self,
        value: f64,
        origin: &Origin,
    ) -> Result<Entrant, ConfigError> {
        let mut settings = engine::write_settings(&self.base);
        let mut words = Vec::new();
        for (key, change) in self.changes(value, origin)? {
            let setting = settings.entry(&key).or_insert(Json::Null);
            match change {
                // A table, such as the options, keeps the entries that are not changed.
                Json::Object(entries) if setting.is_object() || setting.is_null() => {
                    for (name, value) in entries {
                        words.push(format!("{name}={value}"));
                        setting[&name] = value;
                    }
                }
                _ => {
                    words.push(format!("{key}={change}"));
                    *setting = change;
                }
            }
        }
        let member = engine::read(&Node::from_json("engine", &settings.into(), origin))?;
        let name = format!("{} {}", self.base.name, words.join(" ")).replace('"', "");
        Ok(Entrant { name, ..member })
    }

    /// The keys in which the member with this value differs from the base, in alphabetical order.
    fn changes(&self, value: f64, origin: &Origin) -> Result<Map<String, Json>, ConfigError> {
        let mut changes = self.fixed.clone();
        let value = self.parameter.to_json(value);
        if let Some(option) = self.parameter.option() {
            let Json::Object(options) = changes.entry("options").or_insert(Map::new().into())
            else {
                return Err(origin.error("`options` must be a table"));
            };
            options.insert(option.to_owned(), value);
        } else {
            changes.insert(self.parameter.key.clone(), value);
        }
        changes.sort_keys();
        Ok(changes)
    }

    /// The value for which `entrant` is a member, if it is one.
    pub(super) fn value_of(&self, entrant: &Entrant) -> Option<f64> {
        let settings = Json::from(engine::write_settings(entrant));
        let setting = match self.parameter.option() {
            Some(option) => &settings["options"][option],
            None => &settings[&self.parameter.key],
        };
        // A share of 0 is left out, and an option is text.
        let value = setting.as_f64().or_else(|| setting.as_str()?.parse().ok()).unwrap_or(0.0);
        if self.member(value).ok()?.name == entrant.name { Some(value) } else { None }
    }
}
