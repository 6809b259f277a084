//! The top level of a config file, and where each key belongs.

use std::path::Path;
use std::sync::LazyLock;

use kriegbench_game::Variant;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::conditions::ConditionTables;
use super::design::{Design, MAX_GAMES};
use super::error::ConfigError;
use super::{schema, settings};

/// The keys above the first table that a run stores. Its manifest must state those that are neither
/// optional nor marked with a default.
#[derive(Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
pub(super) struct TopLevel {
    /// The run goes to results/NAME
    pub(super) name: String,
    /// The same seed gives the same games
    #[schemars(extend("type" = ["integer", "string"], "minimum" = 0, "pattern" = "^([0-9]+|random)$"))]
    pub(super) seed: Json,
    /// The games that are played, each scored apart
    #[schemars(extend("items" = settings::variant_schema()))]
    pub(super) variants: Vec<String>,
    /// Pairs of games for each pairing and variant
    #[schemars(range(min = 1, max = MAX_GAMES / 2))]
    pub(super) pairs: u64,
    /// Who meets whom
    #[schemars(extend("enum" = [Design::RoundRobin.name(), Design::Gauntlet.name()]))]
    pub(super) schedule: String,
    /// The engine that is rated 0
    pub(super) anchor: Option<String>,
    /// Also score each Kriegspiel engine's beliefs
    #[serde(default)]
    pub(super) brier: bool,
    /// Store each move's score, depth and time
    pub(super) annotate: Option<bool>,
    /// Measure the time and the cost of a turn
    #[serde(default)]
    #[schemars(!default)]
    pub(super) timing: bool,
    /// The share of games that may be lost to faults
    #[schemars(range(min = 0, max = 1))]
    pub(super) max_fault_share: Option<f64>,
}

impl TopLevel {
    /// What the file at `path` means if it gives none of these keys.
    pub(super) fn default_for(path: &Path) -> Self {
        let stem = path.file_stem().filter(|&stem| stem != "-");
        Self {
            name: stem.map_or("run".to_owned(), |stem| stem.to_string_lossy().into_owned()),
            seed: json!("random"),
            variants: vec![Variant::Kriegspiel.to_string()],
            pairs: 100,
            schedule: Design::RoundRobin.name().to_owned(),
            anchor: None,
            brier: false,
            annotate: None,
            timing: false,
            max_fault_share: None,
        }
    }
}

/// The schema of a file that has no experiment's table.
pub static SCHEMA: LazyLock<Json> = LazyLock::new(|| {
    let mut keys = schema::of::<TopLevel>()["properties"].take();
    let cpus = json!({ "type": ["boolean", "string", "integer"] });
    for (key, value, about) in [
        (
            "time",
            schema::of::<String>(),
            "The command ends within this time, such as 90s, 10m or 2h",
        ),
        ("affinity", cpus, "Pin each game to CPUs of its own"),
        ("include", schema::of::<Vec<String>>(), "Files with more [[engine]] tables"),
        ("engine", schema::list_of(&settings::schema()), "An engine, or a grid of engines"),
    ] {
        keys[key] = schema::described(value, about);
    }
    let tables = schema::of::<ConditionTables>();
    for name in schema::keys(&tables) {
        keys[name] = tables["properties"][name].clone();
    }
    schema::table_of(&keys)
});

pub(super) fn keys() -> Vec<&'static str> {
    schema::keys(&SCHEMA)
}

/// Says where a key belongs, if the error is that it stands elsewhere.
pub(super) fn with_hint(error: ConfigError) -> ConfigError {
    error.with_hint_for_key(|key| hint_for_key(key, &SCHEMA))
}

/// A hint for a key that another runner has, or that a file of this `schema` has in another place.
pub fn hint_for_key(key: &str, schema: &Json) -> Option<String> {
    let top = schema["properties"].as_object()?;
    let has_key = |table: &Json| table["properties"].get(key).is_some();
    Some(match key {
        "games" | "rounds" => "the length of a run is `pairs`".to_owned(),
        "concurrency" | "threads" => "that is the option --threads".to_owned(),
        "cmd" => "did you mean `command`?".to_owned(),
        _ if schema["properties"][key]["type"] == "object" => {
            format!("it is a table of its own, [{key}]")
        }
        _ if has_key(schema) => {
            "it belongs at the top of the file, above the first table".to_owned()
        }
        _ if has_key(&top["engine"]["items"]) => "it belongs in an [[engine]] table".to_owned(),
        _ => format!("it belongs under [{}]", top.iter().find(|(_, table)| has_key(table))?.0),
    })
}
