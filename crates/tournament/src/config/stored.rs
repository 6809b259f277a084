//! A config as a run's manifest stores it: each variant's rules spelt out, no levels, no grids.

use std::path::Path;

use serde_json::{Value as Json, json};

use super::error::Origin;
use super::tree::Node;
use super::{Config, ConfigError, Override, conditions};
use crate::Entrant;

impl Config {
    pub(crate) fn to_json(&self) -> Json {
        let conditions =
            self.conditions.iter().map(|each| (each.variant.name(), conditions::to_json(each)));
        json!({
            "name": self.name,
            "seed": self.seed.to_string(),
            "variants": self.variants.iter().map(|variant| variant.name()).collect::<Json>(),
            "pairs": self.pairs,
            "schedule": self.format.name(),
            "anchor": self.anchor.map(|index| &self.engines[index].name),
            "brier": self.measures.brier,
            "annotate": self.measures.annotate,
            "max_fault_share": self.max_fault_share,
            "engine": self.engines.iter().map(Entrant::to_json).collect::<Json>(),
            "conditions": conditions.collect::<Json>(),
        })
    }

    /// Reads what [`Self::to_json`] wrote into the file at `path`.
    pub(crate) fn from_json(
        path: &Path,
        mut json: Json,
        overrides: &[Override],
    ) -> Result<Self, ConfigError> {
        let origin = Origin::Named(path.display().to_string());
        let stored = json
            .as_object_mut()
            .and_then(|entries| entries.remove("conditions"))
            .unwrap_or_default();
        let (of_conditions, others): (Vec<_>, Vec<_>) =
            overrides.iter().cloned().partition(Override::is_of_conditions);
        let mut config = Self::resolve(Node::from_json("config", &json, &origin), path, &others)?;
        if config.is_seed_drawn {
            return Err(origin.error("the run's seed is missing"));
        }
        for each in &mut config.conditions {
            let tables = stored.get(each.variant.name());
            let tables = tables.ok_or_else(|| {
                origin.error(format!("the run has no rules for {}", each.variant))
            })?;
            let mut root = Node::from_json("conditions", tables, &origin);
            of_conditions.iter().try_for_each(|change| change.apply(&mut root))?;
            *each = conditions::read(&root, each.variant)?;
        }
        Ok(config)
    }
}
