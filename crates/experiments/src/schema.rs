//! The JSON Schema of a config, for editors. A config is read by the same one.

use kriegbench_tournament::config::schema::allow_lone_values;
use schemars::json_schema;

use crate::load;

/// The schema, in draft 7, which every editor's TOML support reads.
pub fn schema() -> String {
    let mut schema = json_schema!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A config of kriegbench",
    });
    for (keyword, value) in load::file_schema().as_object().into_iter().flatten() {
        schema.insert(keyword.clone(), value.clone());
    }
    allow_lone_values(&mut schema);
    format!("{:#}\n", schema.as_value())
}
