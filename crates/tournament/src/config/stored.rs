//! A config as a run's manifest stores it: each variant's rules spelt out, no levels, no grids.

use std::path::Path;

use serde_json::{Value as Json, json};

use super::sprt::Trial;
use super::tree::Node;
use super::{Config, ConfigError, MAX_GAMES, Override, Purpose, conditions};
use crate::Entrant;
use crate::error::Origin;
use crate::schedule::Stage;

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
            "timing": self.measures.timing,
            "max_fault_share": self.max_fault_share,
            "engine": self.engines.iter().map(Entrant::to_json).collect::<Json>(),
            "sprt": self.trial.as_ref().map(Trial::to_json),
            "calibrate": self.brief.as_ref().map(|brief| &brief.json),
            "purpose": self.purpose,
            "stages": self.stages,
            "conditions": conditions.collect::<Json>(),
        })
    }

    /// Takes from a stored run what this config leaves open: a drawn seed, and a calibration's
    /// stages so far with their engines.
    pub(crate) fn take_up(&mut self, stored: &Self) {
        if self.is_seed_drawn {
            self.seed = stored.seed;
        }
        if self.purpose == Purpose::Calibration && stored.purpose == Purpose::Calibration {
            let anchor = self.anchor.map(|anchor| self.engines[anchor].name.clone());
            let mut engines = stored.engines.clone();
            for entrant in self.engines.drain(..) {
                match engines.iter_mut().find(|known| known.name == entrant.name) {
                    Some(known) => *known = entrant,
                    None => engines.push(entrant),
                }
            }
            self.anchor = engines.iter().position(|entrant| Some(&entrant.name) == anchor.as_ref());
            (self.engines, self.stages) = (engines, stored.stages.clone());
        }
    }

    /// Reads what [`Self::to_json`] wrote into the file at `path`.
    pub(crate) fn from_json(
        path: &Path,
        mut json: Json,
        overrides: &[Override],
    ) -> Result<Self, ConfigError> {
        let origin = Origin::Named(path.display().to_string());
        let mut take =
            |key| json.as_object_mut().and_then(|entries| entries.remove(key)).unwrap_or_default();
        let malformed = |error: serde_json::Error| origin.error(error.to_string());
        let purpose = serde_json::from_value::<Option<_>>(take("purpose"))
            .map_err(malformed)?
            .unwrap_or_default();
        let stages: Vec<Stage> = serde_json::from_value::<Option<_>>(take("stages"))
            .map_err(malformed)?
            .unwrap_or_default();
        let stored = take("conditions");
        let (of_conditions, others): (Vec<_>, Vec<_>) =
            overrides.iter().cloned().partition(Override::is_of_conditions);
        let mut config =
            Self::resolve(Node::from_json("config", &json, &origin), path, &others, purpose)?;
        let is_sound = |stage: &Stage| {
            stage.pairing.0 < stage.pairing.1
                && stage.pairing.1 < config.engines.len()
                && stage.until_pair <= MAX_GAMES
        };
        if !stages.iter().all(is_sound) || !stages.is_sorted_by_key(|stage| stage.until_pair) {
            return Err(origin.error("the run's `stages` do not fit its engines"));
        }
        config.stages = stages;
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
