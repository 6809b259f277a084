//! The table `[calibrate]`.

use kriegbench_game::EngineConfig;
use kriegbench_tournament::config::parameter::{self, Parameter};
use kriegbench_tournament::config::{Node, Value, grid, schema, settings};
use kriegbench_tournament::{Config, ConfigError};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::family::Family;
use crate::table::{MAX_ELO_DISTANCE, TableSpec, base_engine};

pub(super) const TABLE: TableSpec = TableSpec::new::<CalibrateTable>("calibrate");

const MAX_LEVELS: usize = 30;
const DEFAULT_PRECISION: f64 = 25.0;

/// The levels that `calibrate` finds
#[derive(Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
#[expect(
    dead_code,
    reason = "some keys are read from the tree, which knows the place of each part"
)]
struct CalibrateTable {
    /// The engine to start from
    engine: Option<String>,
    #[serde(skip)]
    #[schemars(!skip, flatten)]
    family: FamilyKeys,
    /// Half the width of each rating's 95% interval
    #[schemars(range(min = 1, max = MAX_ELO_DISTANCE))]
    precision: Option<f64>,
    /// The Elo between levels that give none
    #[schemars(range(min = 1, max = MAX_ELO_DISTANCE))]
    spacing: Option<f64>,
    /// Each level with its name and its elo, or their number
    #[schemars(extend("type" = "array", "items" = { "anyOf": [level_schema(), { "type": ["string", "integer"] }] }))]
    levels: Option<Json>,
}

/// The keys that the table gives to all levels, and that a level may give for itself.
#[derive(Default, JsonSchema)]
#[expect(dead_code, reason = "they are read from the tree, which knows the place of each part")]
struct FamilyKeys {
    /// The setting that makes the levels differ
    vary: String,
    /// Its least and greatest value, and for an option that counts something "log"
    #[schemars(extend("type" = "array", "items" = parameter::range_items(), "minItems" = 2, "maxItems" = 3))]
    range: Json,
    /// More settings that move with it
    #[schemars(extend("type" = "object", "additionalProperties" = parameter::entry_schema()))]
    along: Json,
}

/// A level may also fix any key of the engine.
fn level_schema() -> Json {
    let mut level = settings::schema();
    level["properties"]["elo"] =
        json!({ "type": "number", "description": "Its Elo above the anchor" });
    let family = schema::of::<FamilyKeys>();
    for key in schema::keys(&family) {
        level["properties"][key] = family["properties"][key].clone();
    }
    level
}

pub(super) struct CalibrationSpec {
    /// The name of the engine to start from.
    pub(super) engine: String,
    /// Half the width of a 95% interval, in Elo.
    pub(super) precision: f64,
    pub(super) families: Vec<Family>,
    pub(super) targets: Vec<Target>,
}

pub(super) struct Target {
    pub(super) name: String,
    pub(super) elo: f64,
    /// An index into the families.
    pub(super) family: usize,
}

impl CalibrationSpec {
    pub(super) fn of(config: &Config) -> Result<Self, ConfigError> {
        let table = &TABLE.of(config);
        let CalibrateTable { precision, spacing, .. } = table.deserialize()?;
        let base = base_engine(table, config)?;
        let mut spec = Self {
            engine: base.name.clone(),
            precision: precision.unwrap_or(DEFAULT_PRECISION),
            families: Vec::new(),
            targets: Vec::new(),
        };
        for level in level_tables(table)? {
            let family = spec.index_of(read_family(&level, table, base, config)?);
            let target = spec.read_target(&level, spacing, family)?;
            spec.targets.push(target);
        }
        Ok(spec)
    }

    /// Refuses a range of an option that has too few whole numbers for its levels.
    pub(super) fn check_ranges(&self, table: &Node) -> Result<(), ConfigError> {
        for (index, Family { parameter, .. }) in self.families.iter().enumerate() {
            let levels = self.targets.iter().filter(|target| target.family == index).count();
            let [low, high] = parameter.range;
            let is_narrow = parameter.is_whole && high - low + 1.0 < levels as f64;
            if is_narrow && parameter.option().is_some() {
                return Err(table.get("range").unwrap_or(table).error(format!(
                    "there are too few whole numbers from {low} to {high} for {levels} levels; \
                     if {} takes fractions, write the range as [{low:.1}, {high:.1}]",
                    parameter.key
                )));
            }
        }
        Ok(())
    }

    /// The `table` that this was read from, with its defaults spelt out.
    pub(super) fn to_json(&self, table: &Node) -> Json {
        let mut json = table.to_json();
        json["engine"] = self.engine.clone().into();
        if table.get("precision").is_none() {
            json["precision"] = self.precision.into();
        }
        json
    }

    /// The index of `family`, which is added if it is new.
    fn index_of(&mut self, family: Family) -> usize {
        if let Some(known) = self.families.iter().position(|known| *known == family) {
            return known;
        }
        self.families.push(family);
        self.families.len() - 1
    }

    fn read_target(
        &self,
        level: &Node,
        spacing: Option<f64>,
        family: usize,
    ) -> Result<Target, ConfigError> {
        let name = match level.read("name", grid::read_name)? {
            Some(name) => name.to_owned(),
            None => format!("level-{}", self.targets.len() + 1),
        };
        if self.targets.iter().any(|target| target.name == name) {
            return Err(level.error(format!("duplicate level name {name:?}")));
        }
        let elo = match (level.read("elo", Node::number)?, spacing) {
            (Some(elo), _) => elo,
            (None, Some(spacing)) => self.targets.last().map_or(0.0, |last| last.elo + spacing),
            (None, None) => {
                let reason =
                    format!("the level {name:?} needs an `elo`, or [calibrate] a `spacing`");
                return Err(level.error(reason));
            }
        };
        Ok(Target { name, elo, family })
    }
}

fn read_family(
    level: &Node,
    table: &Node,
    base: &EngineConfig,
    config: &Config,
) -> Result<Family, ConfigError> {
    // The table's range is that of the table's setting.
    let parameter = match (level.get("vary"), table.get("vary")) {
        (Some(vary), _) => Parameter::read(base, vary, level.get("range"))?,
        (None, Some(vary)) => {
            Parameter::read(base, vary, level.get("range").or(table.get("range")))?
        }
        (None, None) => return Err(table.error("[calibrate] needs a setting to `vary`")),
    };
    for key in ["level", "kind", "variants", &parameter.key] {
        if let Some(node) = level.get(key) {
            return Err(node.error(format!("a level cannot fix `{key}`")));
        }
    }
    let Json::Object(mut fixed) = level.to_json() else { return Err(level.must_be("a table")) };
    fixed.retain(|key, _| key != "name" && settings::find(key).is_some());
    let along = read_along(level, table, base, &parameter)?;
    let stored = if fixed.contains_key("env") { config.engines.clone() } else { Vec::new() };
    let family = Family { base: base.clone(), fixed, parameter, along, stored };
    for end in family.parameter.range {
        family.member_blaming(end, &level.origin)?;
    }
    Ok(family)
}

/// The keys that move with `parameter`, less those that the level fixes. The table's go with the
/// table's setting.
fn read_along(
    level: &Node,
    table: &Node,
    base: &EngineConfig,
    parameter: &Parameter,
) -> Result<Vec<Parameter>, ConfigError> {
    let inherited = table.get("along").filter(|_| level.get("vary").is_none());
    let Some(node) = level.get("along").or(inherited) else { return Ok(Vec::new()) };
    let mut along = Parameter::read_table(base, node)?;
    if along.iter().any(|other| other.key.eq_ignore_ascii_case(&parameter.key)) {
        return Err(node.error(format!("`{}` is varied, so it cannot move along", parameter.key)));
    }
    along.retain(|other| match other.option() {
        Some(option) => level.get("options").and_then(|fixed| fixed.get(option)).is_none(),
        None => level.get(&other.key).is_none(),
    });
    Ok(along)
}

/// `levels` is a count, or a list of names or of tables.
fn level_tables(table: &Node) -> Result<Vec<Node>, ConfigError> {
    let levels = table.get("levels").ok_or_else(|| table.error("[calibrate] needs `levels`"))?;
    if let Value::Integer(_) = levels.value {
        let count = levels.integer(1..=MAX_LEVELS)?;
        return Ok(vec![Node::empty_table("levels", &levels.origin); count]);
    }
    if !(1..=MAX_LEVELS).contains(&levels.items().len()) {
        return Err(levels.error(format!("`levels` must list from 1 to {MAX_LEVELS} levels")));
    }
    let level = level_schema();
    levels.read_items(|item| match &item.value {
        Value::Text(name) => {
            let name = Node::text_node("name", name, &item.origin);
            Ok(Node::new("levels", Value::Table(vec![name]), &item.origin))
        }
        _ => item.expect_keys(&schema::keys(&level)).cloned(),
    })
}
