//! A built-in player's keys as UCI options.

use kriegbench_engine::REVISION;
use kriegbench_game::EngineConfig;
use serde_json::Value as Json;

use super::engine;
use super::error::{ConfigError, Origin};
use super::settings::{Class, REVISION_KEY, SETTINGS, Setting};
use super::tree::Node;
use super::value_type::ValueType;

/// A key that `kriegbench engine` offers.
pub struct UciOption {
    /// `ProbeFee` for `probe_fee`.
    pub name: String,
    setting: &'static Setting,
    /// Its type, and what follows its default.
    kind: &'static str,
    bounds: String,
    /// Its present value. A limit that is absent is 0.
    value: String,
}

pub fn of(engine: &EngineConfig) -> Vec<UciOption> {
    let class = if engine::revision_of(engine).is_some() { Class::Engine } else { Class::Baseline };
    let values = engine::write_settings(engine);
    let option = |setting: &'static Setting| {
        let spin = |min: u32, max: u32| ("spin", format!(" min {min} max {max}"), "0");
        let (kind, bounds, absent) = match &setting.value_type {
            ValueType::Count(range, _) => spin(*range.start(), *range.end()),
            ValueType::Limit(range, _) => spin(0, *range.end()),
            ValueType::Flag(_) => ("check", String::new(), "false"),
            ValueType::Share(_) | ValueType::Seed(_) => ("string", String::new(), "0"),
            _ if setting.key == REVISION_KEY && class == Class::Engine => spin(1, REVISION),
            _ => return None,
        };
        let value = match values.get(setting.key) {
            Some(Json::String(text)) => text.clone(),
            Some(other) => other.to_string(),
            None => absent.to_owned(),
        };
        let capitalised = |word: &str| word[..1].to_uppercase() + &word[1..];
        let name = setting.key.split('_').map(capitalised).collect();
        Some(UciOption { name, setting, kind, bounds, value })
    };
    SETTINGS.iter().filter(|setting| setting.classes.contains(&class)).filter_map(option).collect()
}

impl UciOption {
    pub fn declaration(&self) -> String {
        let Self { name, kind, bounds, value, .. } = self;
        format!("option name {name} type {kind} default {value}{bounds}")
    }

    /// Sets it in the engine's `table`. Interfaces send every default, so that changes nothing.
    pub fn set(&self, table: &mut Node, value: &str) -> Result<(), ConfigError> {
        let key = self.setting.key;
        let value = value.to_lowercase();
        if value == self.value {
            return Ok(());
        }
        if value == "0" && matches!(self.setting.value_type, ValueType::Limit(..)) {
            table.remove(key);
            return Ok(());
        }
        table.set(Node::from_argument(key, &value, &Origin::Named("setoption".to_owned())))
    }
}
