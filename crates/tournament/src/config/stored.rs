//! A config as a run's manifest stores it: no levels, no grids, and every default spelt out.
//!
//! A missing key is an error or has the value that its format gave it, never today's default.

use std::collections::BTreeMap;
use std::path::Path;

use kriegbench_game::PlayerKind;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json, json};

use super::checked::Config;
use super::conditions::{self, ConditionTables};
use super::design::{Design, MAX_GAMES, Sequence, Stage};
use super::engine;
use super::error::{ConfigError, Origin};
use super::experiment::{Policy, TOURNAMENT};
use super::overrides::Override;
use super::read::assemble;
use super::settings::REVISION_KEY;
use super::top_level::TopLevel;
use super::tree::Node;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredConfig {
    #[serde(flatten)]
    pub(super) top: TopLevel,
    #[serde(rename = "engine")]
    pub engines: Vec<Map<String, Json>>,
    /// The tables of the experiments.
    #[serde(flatten)]
    pub tables: Map<String, Json>,
    #[serde(rename = "purpose", default = "plain_tournament")]
    pub experiment: String,
    #[serde(default, skip_serializing_if = "Policy::is_default")]
    pub policy: Policy,
    /// Whether `stages` stand in the place of `schedule`, even while there are none.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub staged: bool,
    #[serde(default)]
    stages: Vec<Stage>,
    /// The games of each variant, if they were played elsewhere.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    imported: Option<Vec<u64>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    sequence: Option<Sequence>,
    /// By the name of the variant.
    conditions: BTreeMap<String, ConditionTables>,
}

fn plain_tournament() -> String {
    TOURNAMENT.to_owned()
}

impl PartialEq for Config {
    fn eq(&self, other: &Self) -> bool {
        self.to_stored() == other.to_stored()
            && self.is_seed_drawn == other.is_seed_drawn
            && self.part == other.part
    }
}

impl Config {
    pub(crate) fn to_stored(&self) -> StoredConfig {
        let tables = self.experiment.tables.iter();
        let conditions = self.conditions.iter();
        let top = TopLevel {
            name: self.name.clone(),
            // As text, since JSON's numbers do not reach as far as a seed.
            seed: self.seed.to_string().into(),
            variants: self.variants.iter().map(ToString::to_string).collect(),
            pairs: self.pairs,
            schedule: self.design.name().to_owned(),
            anchor: self.anchor.map(|index| self.engines[index].name.clone()),
            brier: self.measures.brier,
            annotate: self.measures.annotate,
            timing: self.measures.timing,
            max_fault_share: self.max_fault_share,
        };
        StoredConfig {
            top,
            engines: self.engines.iter().map(engine::write).collect(),
            tables: tables.map(|table| (table.key.clone(), table.to_json())).collect(),
            experiment: self.experiment.name.clone(),
            policy: self.experiment.policy,
            staged: matches!(self.design, Design::Stages(_)),
            stages: self.design.stages().to_vec(),
            imported: match &self.design {
                Design::Imported(games) => Some(games.clone()),
                _ => None,
            },
            sequence: match self.design {
                Design::Sequence(sequence) => Some(sequence),
                _ => None,
            },
            conditions: conditions
                .map(|each| (each.variant.to_string(), ConditionTables::of(each)))
                .collect(),
        }
    }
}

impl StoredConfig {
    /// Checks what the manifest at `path` holds as any config is checked, with `overrides` on top.
    pub(crate) fn into_config(
        mut self,
        path: &Path,
        overrides: &[Override],
    ) -> Result<Config, ConfigError> {
        let origin = Origin::Named(path.display().to_string());
        let people = self.take_imported_people();
        let unknown_revisions = self.take_unknown_revisions();
        let mut root = Node::from_json("config", &json!(self), &origin);
        for key in ["purpose", "policy", "staged", "stages", "imported", "sequence", "conditions"] {
            root.remove(key);
        }
        let (of_conditions, others): (Vec<_>, Vec<_>) =
            overrides.iter().cloned().partition(Override::is_of_conditions);
        let tables: Vec<&str> = self.tables.keys().map(String::as_str).collect();
        let root = assemble(root, path, &others, &tables)?;
        let mut config = Config::read_with_driver(&root, path)?;
        if config.is_seed_drawn {
            return Err(origin.error("the run's seed is missing"));
        }
        config.experiment.name = self.experiment;
        config.experiment.policy = self.policy;

        for (engine, revision) in config.engines.iter_mut().zip(unknown_revisions) {
            if let (PlayerKind::Builtin(settings), Some(revision)) = (&mut engine.player, revision)
            {
                settings.engine_revision = revision;
            }
        }
        if self.staged {
            if !are_sound(&self.stages, config.engines.len()) {
                return Err(origin.error("the run's `stages` do not fit its engines"));
            }
            config.design = Design::Stages(self.stages);
        }
        if let Some(sequence) = self.sequence {
            config.design = Design::Sequence(sequence);
        }
        if let Some(games) = self.imported {
            for table in people {
                let table = Node::from_json("engine", &table.into(), &origin);
                config.engines.push(engine::read(&table)?);
            }
            config.design = Design::Imported(games);
        }
        for each in &mut config.conditions {
            let Some(stored) = self.conditions.get(each.variant.name()) else {
                return Err(origin.error(format!("the run has no rules for {}", each.variant)));
            };
            let mut tables = Node::from_json("conditions", &json!(stored), &origin);
            for change in &of_conditions {
                change.apply(&mut tables)?;
            }
            *each = conditions::read(&tables, each.variant)?;
        }
        if config.games() > MAX_GAMES {
            return Err(origin.error(format!("the run is past the limit of {MAX_GAMES} games")));
        }
        Ok(config)
    }

    /// They come after the engines, and the limit on a config's engines does not hold for them.
    fn take_imported_people(&mut self) -> Vec<Map<String, Json>> {
        if self.imported.is_none() {
            return Vec::new();
        }
        let is_engine = |table: &Map<String, Json>| table.get("kind") != Some(&json!("human"));
        let engines = self.engines.iter().rposition(is_engine).map_or(0, |last| last + 1);
        self.engines.split_off(engines)
    }

    /// Each engine's revision, if this build lacks it. A config with such a revision is refused, but
    /// a stored run must open all the same.
    fn take_unknown_revisions(&mut self) -> Vec<Option<u32>> {
        let take = |table: &mut Map<String, Json>| {
            let revision = u32::try_from(table.get(REVISION_KEY)?.as_u64()?).ok()?;
            if engine::is_known_revision(revision) {
                return None;
            }
            table.shift_remove(REVISION_KEY);
            Some(revision)
        };
        self.engines.iter_mut().map(take).collect()
    }
}

fn are_sound(stages: &[Stage], engines: usize) -> bool {
    let fits = |stage: &Stage| {
        let [first, second] = stage.pairing;
        first < second && second < engines
    };
    stages.iter().all(fits) && stages.is_sorted_by_key(|stage| stage.until_pair)
}
