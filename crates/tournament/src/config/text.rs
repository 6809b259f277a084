//! A config as a file again.

use serde_json::{Map, Value as Json};

use super::spec::toml_lines;
use super::{Config, Purpose, conditions};

impl Config {
    /// A file that gives the same games in any release with the same engine revision.
    pub fn to_toml(&self) -> String {
        let Json::Object(mut top) = self.to_json() else { return String::new() };
        top.retain(|key, value| {
            !["engine", "purpose", "stages", "conditions"].contains(&key.as_str())
                && *value != false
        });
        let mut tables = self.shared_conditions();
        tables.extend(
            ["sprt", "calibrate"].into_iter().filter_map(|key| top.shift_remove_entry(key)),
        );
        let mut parts = vec![toml_lines(&top.into())];
        for (name, table) in tables {
            parts.extend(
                Some(toml_lines(&table))
                    .filter(|lines| !lines.is_empty())
                    .map(|lines| format!("[{name}]\n{lines}")),
            );
        }
        // A calibration makes its other engines by itself.
        let is_given = |index: usize| {
            self.purpose != Purpose::Calibration
                || self.anchor == Some(index)
                || self.brief.as_ref().is_some_and(|brief| brief.engine == self.engines[index].name)
        };
        parts.extend(
            (0..self.engines.len())
                .filter(|&index| is_given(index))
                .map(|index| self.engines[index].to_toml()),
        );
        parts.join("\n")
    }

    /// A key on which the variants differ has its default in each, and is left out.
    fn shared_conditions(&self) -> Map<String, Json> {
        let each: Vec<Json> = self.conditions.iter().map(conditions::to_json).collect();
        let open = self.variants.iter().position(|variant| variant.is_open()).unwrap_or(0);
        let mut shared = each[open].as_object().cloned().unwrap_or_default();
        for (name, table) in shared.iter_mut().filter(|entry| entry.0 != "adjudication") {
            if let Json::Object(keys) = table {
                keys.retain(|key, value| each.iter().all(|other| other[name][key] == *value));
            }
        }
        shared
    }
}
