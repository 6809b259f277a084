//! JSON Schemas. That of a table is made from its struct, so each key's type, range, default and
//! description stand at its field.

use schemars::generate::SchemaSettings;
use schemars::transform::transform_subschemas;
use schemars::{JsonSchema, Schema};
use serde_json::{Map, Value as Json, json};

/// The schema of `T` as a config gives it.
pub fn of<T: JsonSchema>() -> Json {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    let mut schema = settings.into_generator().subschema_for::<T>();
    make_optional(&mut schema);
    schema.to_value()
}

/// Any key may be left out, and that is the only way to give no value: TOML has no null.
fn make_optional(schema: &mut Schema) {
    transform_subschemas(&mut make_optional, schema);
    let Some(keywords) = schema.as_object_mut() else { return };
    // The formats are Rust's types of number.
    keywords.retain(|name, value| name != "required" && name != "format" && !value.is_null());
    if let Some(Json::Array(types)) = keywords.get("type")
        && let [only, null] = &types[..]
        && null == "null"
    {
        keywords["type"] = only.clone();
    }
}

/// Says what [`of`] leaves unsaid: a lone value may stand for a list of any length.
pub fn allow_lone_values(schema: &mut Schema) {
    transform_subschemas(&mut allow_lone_values, schema);
    if schema.get("maxItems").is_none()
        && let Some(item) = schema.remove("items")
    {
        schema.remove("type");
        schema.insert("anyOf".to_owned(), json!([item, list_of(&item)]));
    }
}

pub fn keys(schema: &Json) -> Vec<&str> {
    schema["properties"].as_object().into_iter().flat_map(Map::keys).map(String::as_str).collect()
}

pub(super) fn table_of(keys: &Json) -> Json {
    json!({ "type": "object", "properties": keys, "additionalProperties": false })
}

/// A table from any names to values of this schema.
pub fn map_of(value: &Json) -> Json {
    json!({ "type": "object", "additionalProperties": value })
}

pub(super) fn list_of(item: &Json) -> Json {
    json!({ "type": "array", "items": item })
}

pub(super) fn count(least: u64, most: u64) -> Json {
    json!({ "type": "integer", "minimum": least, "maximum": most })
}

pub(super) fn described(mut schema: Json, description: &str) -> Json {
    schema["description"] = description.into();
    schema
}
