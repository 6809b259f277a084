//! What the keys of a table hold, for checking a file's keys and for the JSON Schema.

use serde_json::{Map, Value as Json, json};

pub struct Key {
    pub name: &'static str,
    shape: Shape,
    /// One sentence, which an editor shows.
    about: &'static str,
}

#[derive(Clone, Copy)]
pub enum Shape {
    Text,
    Flag,
    Seed,
    Number,
    Share,
    /// A whole number from the first to the second.
    Count(u64, u64),
    Choice(fn() -> Vec<&'static str>),
    /// One value, or a list of them.
    Many(&'static Shape),
    Table(&'static [Key]),
    /// Any other, as its schema.
    Other(fn() -> Json),
}

impl Key {
    pub const fn new(name: &'static str, shape: Shape, about: &'static str) -> Self {
        Self { name, shape, about }
    }
}

impl AsRef<str> for Key {
    fn as_ref(&self) -> &str {
        self.name
    }
}

pub fn has(keys: &[Key], name: &str) -> bool {
    keys.iter().any(|key| key.name == name)
}

impl Shape {
    pub fn schema(self) -> Json {
        match self {
            Self::Text => json!({ "type": "string" }),
            Self::Flag => json!({ "type": "boolean" }),
            Self::Seed => {
                json!({ "type": ["integer", "string"], "minimum": 0, "pattern": "^([0-9]+|random)$" })
            }
            Self::Number => json!({ "type": "number" }),
            Self::Share => json!({ "type": "number", "minimum": 0, "maximum": 1 }),
            Self::Count(least, most) => {
                json!({ "type": "integer", "minimum": least, "maximum": most })
            }
            Self::Choice(names) => json!({ "enum": names() }),
            Self::Many(item) => one_or_list(&item.schema()),
            Self::Table(keys) => {
                table(keys.iter().map(|key| (key.name, key.shape.schema(), key.about)))
            }
            Self::Other(schema) => schema(),
        }
    }
}

pub fn one_or_list(item: &Json) -> Json {
    json!({ "anyOf": [item, { "type": "array", "items": item }] })
}

/// The schema of a table with none but these keys, each with its schema and its description.
pub fn table<'a>(keys: impl Iterator<Item = (&'a str, Json, &'a str)>) -> Json {
    let mut properties = Map::new();
    for (name, mut schema, about) in keys {
        schema["description"] = about.into();
        properties.insert(name.to_owned(), schema);
    }
    json!({ "type": "object", "properties": properties, "additionalProperties": false })
}

/// A table from any names to values of this schema.
pub fn map_of(value: &Json) -> Json {
    json!({ "type": "object", "additionalProperties": value })
}

/// The two ends of a setting's range.
pub fn range() -> Json {
    json!({ "type": "array", "items": { "type": "number" }, "minItems": 2, "maxItems": 2 })
}

/// Settings with their ranges. `options.Fee` without quotation marks is a table in a table.
pub fn ranges() -> Json {
    map_of(&json!({ "anyOf": [range(), map_of(&range())] }))
}
