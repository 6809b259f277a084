//! A config as a TOML file again.

use kriegbench_game::EngineConfig;
use serde_json::{Map, Value as Json, json};

use super::checked::Config;
use super::conditions::ConditionTables;
use super::engine;

/// A file that gives the same games in any release, with a table for each of `engines`.
pub fn of_config(config: &Config, engines: &[&EngineConfig]) -> String {
    let stored = config.to_stored();
    let mut top = json!(stored.top);
    // These two are off by default.
    for key in ["brier", "timing"] {
        if top[key] == false {
            top[key] = Json::Null;
        }
    }
    let mut parts = vec![lines(&top)];
    for (name, table) in shared_conditions(config).into_iter().chain(stored.tables) {
        let lines = lines(&table);
        if !lines.is_empty() {
            parts.push(format!("[{name}]\n{lines}"));
        }
    }
    parts.extend(engines.iter().map(|engine| of_engine(engine)));
    parts.join("\n")
}

pub fn of_engine(engine: &EngineConfig) -> String {
    format!("[[engine]]\n{}", lines(&engine::write(engine).into()))
}

/// A key on which the variants differ has its default in each, and is left out.
fn shared_conditions(config: &Config) -> Map<String, Json> {
    let each: Vec<Json> =
        config.conditions.iter().map(|each| json!(ConditionTables::of(each))).collect();
    // Kriegspiel has no adjudication.
    let adjudicated =
        config.variants.iter().position(|variant| variant.has_perfect_info()).unwrap_or(0);
    let mut shared = each[adjudicated].as_object().cloned().unwrap_or_default();
    for (name, table) in &mut shared {
        if let Json::Object(keys) = table
            && name != "adjudication"
        {
            keys.retain(|key, value| each.iter().all(|other| other[name][key] == *value));
        }
    }
    shared
}

/// A line for each key of `table` that has a value.
fn lines(table: &Json) -> String {
    let mut text = String::new();
    for (key, value) in table.as_object().into_iter().flatten() {
        if !value.is_null() {
            text += &format!("{key} = {}\n", inline_toml(value));
        }
    }
    text
}

pub fn inline_toml(value: &Json) -> String {
    match value {
        Json::Array(items) => {
            let items: Vec<String> = items.iter().map(inline_toml).collect();
            format!("[{}]", items.join(","))
        }
        Json::Object(entries) => {
            let entry = |(key, value)| format!("{}={}", json!(key), inline_toml(value));
            let entries: Vec<String> = entries.iter().map(entry).collect();
            format!("{{{}}}", entries.join(","))
        }
        // JSON's strings and numbers are TOML's too.
        _ => value.to_string(),
    }
}
