//! The table `[calibrate]`.

use serde_json::{Map, Value as Json};

use super::tree::{Node, Value};
use super::{ConfigError, engines, entrant, find_engine};
use crate::Entrant;
use crate::calibration::Dial;
use crate::error::Origin;

pub(super) const KEYS: &[&str] = &["engine", "vary", "range", "precision", "spacing", "levels"];
const LEVEL_KEYS: &[&str] = &["name", "elo", "vary", "range"];
const MAX_LEVELS: usize = 30;
const DEFAULT_PRECISION: f64 = 25.0;

/// What a calibration is to find.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Brief {
    /// The engine to start from.
    pub(crate) engine: String,
    /// Half the width of a 95% interval, in Elo.
    pub(crate) precision: f64,
    pub(crate) families: Vec<Family>,
    pub(crate) targets: Vec<Target>,
    /// The table as it was given.
    pub(crate) json: Json,
}

/// The engines that differ only in the value of one setting. Their ratings lie on one curve.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Family {
    base: Entrant,
    /// The keys in which they all differ from `base`.
    pub(crate) fixed: Map<String, Json>,
    pub(crate) dial: Dial,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Target {
    pub(crate) name: String,
    pub(crate) elo: f64,
    /// An index into the families.
    pub(crate) family: usize,
}

impl Brief {
    pub(super) fn read(
        table: &Node,
        engines: &[Entrant],
        anchor: Option<usize>,
    ) -> Result<Self, ConfigError> {
        table.expect_keys(KEYS)?;
        let others: Vec<usize> =
            (0..engines.len()).filter(|&index| Some(index) != anchor).collect();
        let base =
            match (table.read("engine", |node| find_engine(node, engines))?, &others[..], anchor) {
                (Some(base), ..) | (None, &[base], _) | (None, [], Some(base)) => &engines[base],
                _ => return Err(table.error("[calibrate] needs an `engine` to start from")),
            };
        let positive = |node: &Node| {
            Some(node.number()?)
                .filter(|elo| (1.0..=2000.0).contains(elo))
                .ok_or_else(|| node.must_be("from 1 to 2000 Elo"))
        };
        let spacing = table.read("spacing", positive)?;
        let mut brief = Self {
            engine: base.name.clone(),
            precision: table.read("precision", positive)?.unwrap_or(DEFAULT_PRECISION),
            families: Vec::new(),
            targets: Vec::new(),
            json: table.to_json(),
        };
        // The stored config has more engines, among which the default would be lost.
        brief.json["engine"] = base.name.clone().into();
        for level in level_tables(table)? {
            brief.add_level(&level, table, base, spacing)?;
        }
        Ok(brief)
    }

    fn add_level(
        &mut self,
        level: &Node,
        table: &Node,
        base: &Entrant,
        spacing: Option<f64>,
    ) -> Result<(), ConfigError> {
        let default_name = format!("level-{}", self.targets.len() + 1);
        let name = level.read("name", engines::read_name)?.unwrap_or(&default_name).to_owned();
        if self.targets.iter().any(|target| target.name == name) {
            return Err(level.error(format!("duplicate level name {name:?}")));
        }
        let spaced =
            spacing.map(|spacing| self.targets.last().map_or(0.0, |last| last.elo + spacing));
        let elo = level.read("elo", Node::number)?.or(spaced).ok_or_else(|| {
            level.error(format!("the level {name:?} needs an `elo`, or [calibrate] a `spacing`"))
        })?;
        let vary = level
            .get("vary")
            .or(table.get("vary"))
            .ok_or_else(|| table.error("[calibrate] needs a setting to `vary`"))?;
        let range =
            level.get("range").or(table.get("range").filter(|_| level.get("vary").is_none()));
        let dial = Dial::read(vary, range)?;
        let Json::Object(mut fixed) = level.to_json() else { return Err(level.must_be("a table")) };
        fixed.retain(|key, _| !LEVEL_KEYS.contains(&key.as_str()));
        if let Some(node) =
            ["level", "kind", "variants", &dial.key].iter().find_map(|key| level.get(key))
        {
            return Err(node.error(format!("a level cannot fix `{}`", node.key)));
        }
        let family = Family { base: base.clone(), fixed, dial };
        for end in family.dial.range {
            family.member_blaming(end, &level.origin)?;
        }
        let known = self.families.iter().position(|other| *other == family);
        self.targets.push(Target { name, elo, family: known.unwrap_or(self.families.len()) });
        self.families.extend(known.is_none().then_some(family));
        Ok(())
    }
}

/// `levels` is a count, or a list of names or of tables.
fn level_tables(table: &Node) -> Result<Vec<Node>, ConfigError> {
    let levels = table.get("levels").ok_or_else(|| table.error("[calibrate] needs `levels`"))?;
    let blank = |item: &Node| Node::empty_table("levels", &item.origin);
    if let Value::Integer(_) = levels.value {
        return Ok(vec![blank(levels); levels.integer(1..=MAX_LEVELS)?]);
    }
    if !(1..=MAX_LEVELS).contains(&levels.items().len()) {
        return Err(levels.error(format!("`levels` must list from 1 to {MAX_LEVELS} levels")));
    }
    let read = |item: &Node| match &item.value {
        Value::Text(name) => Ok(Node {
            value: Value::Table(vec![Node::text_node("name", name, &item.origin)]),
            ..blank(item)
        }),
        _ => item.expect_keys(&[LEVEL_KEYS, engines::KEYS].concat()).cloned(),
    };
    levels.items().iter().map(read).collect()
}

impl Family {
    /// The engine with this value, under a name that tells it from all others.
    pub(crate) fn member(&self, value: f64) -> Result<Entrant, ConfigError> {
        self.member_blaming(value, &Origin::Named("[calibrate]".to_owned()))
    }

    fn member_blaming(&self, value: f64, origin: &Origin) -> Result<Entrant, ConfigError> {
        let mut changes = self.fixed.clone();
        match self.dial.key.strip_prefix("options.") {
            Some(option) => match changes.entry("options").or_insert_with(|| Map::new().into()) {
                Json::Object(options) => {
                    _ = options.insert(option.to_owned(), self.dial.to_json(value))
                }
                _ => return Err(origin.error("`options` must be a table")),
            },
            None => _ = changes.insert(self.dial.key.clone(), self.dial.to_json(value)),
        }
        changes.sort_keys();
        let (mut settings, mut words) = (self.base.settings_json(), Vec::new());
        for (key, change) in changes {
            match (change, settings.entry(&key).or_insert(Json::Null)) {
                (Json::Object(inner), table) => {
                    for (name, value) in inner {
                        words.push(format!("{name}={value}"));
                        table[&name] = value;
                    }
                }
                (change, setting) => {
                    words.push(format!("{key}={change}"));
                    *setting = change;
                }
            }
        }
        let member = entrant::read(&Node::from_json("engine", &settings.into(), origin))?;
        let name = format!("{} {}", self.base.name, words.join(" ")).replace('"', "");
        Ok(Entrant { name, ..member })
    }

    /// The value for which `entrant` is a member, if it is one.
    pub(crate) fn value_of(&self, entrant: &Entrant) -> Option<f64> {
        let settings = Json::from(entrant.settings_json());
        let setting = match self.dial.key.strip_prefix("options.") {
            Some(option) => &settings["options"][option],
            None => &settings[&self.dial.key],
        };
        // A setting of 0 is left out, and an option is text.
        let value = setting.as_f64().or_else(|| setting.as_str()?.parse().ok()).unwrap_or(0.0);
        self.member(value).is_ok_and(|member| member.name == entrant.name).then_some(value)
    }
}
