//! A config whose values have all been checked.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use kriegbench_game::{
    Conditions, CustomPlayer, EngineConfig, Error, External, Measures, PlayerKind, Variant,
};

use super::affinity::Affinity;
use super::design::Design;
use super::error::ConfigError;
use super::experiment::ExperimentConfig;
use super::part::Part;
use super::tree::Node;
use super::{engine, grid, paths, programs};

const USUAL_FAULT_SHARE: f64 = 0.02;

/// A tournament that can be played: its values have all been checked.
#[derive(Clone, Debug)]
pub struct Config {
    pub name: String,
    pub seed: u64,
    /// Whether the seed was drawn at random, so that a stored run's own may replace it.
    pub is_seed_drawn: bool,
    pub variants: Vec<Variant>,
    /// One for each variant.
    pub conditions: Vec<Conditions>,
    /// For each pairing and variant.
    pub pairs: u64,
    pub design: Design,
    /// An index into the engines.
    pub anchor: Option<usize>,
    pub measures: Measures,
    pub max_fault_share: Option<f64>,
    pub affinity: Affinity,
    /// Within which the command must end. It is not stored.
    pub time: Option<Duration>,
    /// With grids expanded.
    pub engines: Vec<EngineConfig>,
    /// The engines' tables as they were given. One that states no `engine_revision` is read again
    /// under the revision of a stored run.
    pub(super) engine_tables: Vec<Node>,
    pub experiment: ExperimentConfig,
    pub part: Part,
    /// What was given and has no effect, in words.
    pub warnings: Vec<String>,
}

impl Config {
    /// The name as that of a folder, which stays inside its parent whatever the name holds.
    pub fn folder_name(&self) -> String {
        let is_plain =
            |character: char| character.is_alphanumeric() || "-_.+=, ".contains(character);
        let name = self.name.replace(|character| !is_plain(character), "_");
        if name.starts_with('.') { format!("_{name}") } else { name }
    }

    /// The names and values of its engines' `env`, as far as they are known.
    pub fn secrets(&self) -> Vec<(String, String)> {
        let externals = self.engines.iter().filter_map(EngineConfig::external);
        BTreeSet::from_iter(externals.flat_map(External::secrets)).into_iter().collect()
    }

    pub fn book(&self) -> Option<&Path> {
        self.conditions[0].book.as_ref().map(|book| book.path.as_path())
    }

    /// The same config with `player` playing for the engine called `name`.
    ///
    /// # Errors
    /// Unless there is such an engine, and its `kind` is `guest` or `human`.
    pub fn with_guest(mut self, name: &str, player: Arc<dyn CustomPlayer>) -> Result<Self, Error> {
        let named = self.engines.iter_mut().find(|engine| engine.name == name);
        let Some(EngineConfig { player: PlayerKind::Custom(slot), .. }) = named else {
            return Err(Error::UnsuitableEngine {
                engine: name.to_owned(),
                reason: "the config has no engine of that name whose `kind` is \"guest\"".into(),
            });
        };
        slot.player = Some(player);
        Ok(self)
    }

    /// The same tournament, of which only the [`Part`] that these arguments give is to be played here.
    ///
    /// # Errors
    /// If either is malformed, or the config leaves its seed to chance.
    pub fn with_part(
        self,
        shard: Option<&str>,
        pair_range: Option<&str>,
    ) -> Result<Self, ConfigError> {
        Ok(Self { part: Part::read(shard, pair_range, self.pairs, self.is_seed_drawn)?, ..self })
    }

    /// The same config for writing out, with the engines' paths that were given as relative ones
    /// relative to where the command was run. A book inside that folder goes with them.
    #[must_use]
    pub fn with_relative_paths(&self) -> Self {
        let mut config = self.clone();
        for engine in &mut config.engines {
            *engine = paths::with_relative_paths(engine, None);
        }
        let Some(start) = self.engines.iter().find_map(paths::start_of) else { return config };
        for book in config.conditions.iter_mut().filter_map(|each| each.book.as_mut()) {
            if let Ok(relative) = book.path.strip_prefix(start) {
                book.path = relative.to_owned();
            }
        }
        config
    }

    /// The conditions of `variant`, or else those of the first.
    pub fn conditions_of(&self, variant: Variant) -> &Conditions {
        self.conditions.iter().find(|each| each.variant == variant).unwrap_or(&self.conditions[0])
    }

    pub fn engine_index(&self, name: &str) -> Option<usize> {
        self.engines.iter().position(|engine| engine.name == name)
    }

    pub fn max_fault_share(&self) -> f64 {
        let default = if self.experiment.policy.forbids_faults { 0.0 } else { USUAL_FAULT_SHARE };
        self.max_fault_share.unwrap_or(default)
    }

    /// Drops all engines but these, and anchors the ratings on the first.
    pub fn keep_engines(&mut self, anchor: &str, others: &[&str]) {
        self.engines.retain(|each| each.name == anchor || others.contains(&each.name.as_str()));
        self.anchor = self.engine_index(anchor);
    }

    /// Takes from a stored run what this config leaves open: a drawn seed, the engine revisions
    /// that it does not state, and the stages that have been planned so far. An engine that the run
    /// does not have yet gets `run_revision`.
    pub fn adopt(&mut self, stored: &Self, run_revision: u32) -> Result<(), ConfigError> {
        if self.is_seed_drawn {
            self.seed = stored.seed;
        }
        for engine in &mut self.engines {
            let stored_engine = stored.engines.iter().find(|known| known.name == engine.name);
            let revision = stored_engine.and_then(engine::revision_of).unwrap_or(run_revision);
            let given = self.engine_tables.iter().find(|table| grid::name_of(table) == engine.name);
            if let Some(table) = given {
                engine::adopt_revision(engine, table, revision)?;
            }
        }
        if matches!((&self.design, &stored.design), (Design::Stages(_), Design::Stages(_))) {
            self.adopt_stages(stored);
        }
        Ok(())
    }

    pub fn engine_table(&self, name: &str) -> Option<&Node> {
        self.engine_tables.iter().find(|table| grid::name_of(table) == name)
    }

    /// The `rating` that a calibration gave the engine of this name.
    pub fn stored_rating(&self, name: &str) -> Option<&Node> {
        self.engine_table(name)?.get("rating")
    }

    /// Stages name engines by their index, so the stored order of the engines is kept.
    fn adopt_stages(&mut self, stored: &Self) {
        let anchor = self.anchor.map(|anchor| self.engines[anchor].name.clone());
        let given = std::mem::replace(&mut self.engines, stored.engines.clone());
        programs::adopt(&mut self.engines, &given);
        for engine in given {
            match self.engine_index(&engine.name) {
                Some(index) => self.engines[index] = engine,
                None => self.engines.push(engine),
            }
        }
        self.anchor = anchor.and_then(|name| self.engine_index(&name));
        self.design = stored.design.clone();
    }
}
