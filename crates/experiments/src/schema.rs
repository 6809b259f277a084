//! The JSON Schema of a config, made from the tables of keys by which a config is read.

use kriegbench_tournament::config::KEYS;
use kriegbench_tournament::config::keys::Shape;
use serde_json::json;

use crate::load;

/// The schema, in draft 7, which every editor's TOML support reads.
pub fn schema() -> String {
    let mut schema = json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A config of kriegbench",
    });
    let mut root = Shape::Table(KEYS).schema();
    for table in load::tables() {
        root["properties"][table.name] = Shape::Table(table.keys).schema();
        root["properties"][table.name]["description"] = table.about.into();
    }
    for (key, value) in root.as_object().into_iter().flatten() {
        schema[key] = value.clone();
    }
    format!("{schema:#}\n")
}
