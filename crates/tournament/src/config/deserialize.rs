//! From a table of the tree to its struct.
//!
//! Each value is first checked against the struct's schema, while its place is still known. So the
//! reader and an editor hold a config to the same rules.

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use super::error::ConfigError;
use super::schema;
use super::tree::Node;

impl Node {
    pub fn deserialize<T: DeserializeOwned + JsonSchema>(&self) -> Result<T, ConfigError> {
        let json = self.check(&schema::of::<T>())?;
        serde_json::from_value(json).map_err(|error| self.error(error.to_string()))
    }

    /// `defaults`, with the keys of this table in the place of their own. This is for defaults that
    /// depend on other keys.
    pub(super) fn deserialize_over<T>(&self, defaults: &T) -> Result<T, ConfigError>
    where
        T: DeserializeOwned + JsonSchema + Serialize,
    {
        let mut json = json!(defaults);
        for (key, value) in self.check(&schema::of::<T>())?.as_object().into_iter().flatten() {
            json[key] = value.clone();
        }
        serde_json::from_value(json).map_err(|error| self.error(error.to_string()))
    }

    /// This value as serde expects it, if it fits `schema`. One that has several forms, or a fixed
    /// number of parts, is left to a reader of its own.
    pub fn check(&self, schema: &Json) -> Result<Json, ConfigError> {
        if let Some(names) = schema["enum"].as_array() {
            let names: Vec<&str> = names.iter().filter_map(Json::as_str).collect();
            return Ok(self.choice(&names, |name| name)?.into());
        }
        let ends = [&schema["minimum"], &schema["maximum"]];
        Ok(match schema["type"].as_str() {
            Some("boolean") => self.boolean()?.into(),
            Some("string") => self.text()?.into(),
            Some("integer") => {
                let [least, most] = ends.map(Json::as_u64);
                self.integer(least.unwrap_or(0)..=most.unwrap_or(u32::MAX.into()))?.into()
            }
            Some("number") => match ends.map(Json::as_f64) {
                [Some(least), Some(most)] => self.number_in(least..=most)?.into(),
                _ => self.number()?.into(),
            },
            Some("array") if schema["maxItems"].is_null() => {
                self.read_items(|item| item.check(&schema["items"]))?.into()
            }
            Some("object") if schema["properties"].is_object() => self.check_table(schema)?,
            _ => self.to_json(),
        })
    }

    fn check_table(&self, schema: &Json) -> Result<Json, ConfigError> {
        if schema["additionalProperties"] == false {
            self.expect_keys(&schema::keys(schema))?;
        }
        let mut table = json!({});
        for entry in self.entries() {
            table[&entry.key] = entry.check(&schema["properties"][&entry.key])?;
        }
        Ok(table)
    }
}
