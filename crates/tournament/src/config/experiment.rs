//! The part of a config that belongs to its experiment.
//!
//! The experiments read their own tables. This layer only carries them, beside the few facts that
//! the store and the runner need.

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::error::Origin;
use super::tree::Node;

/// The name of the experiment that only plays its schedule.
pub const TOURNAMENT: &str = "tournament";

#[derive(Clone, Debug)]
pub struct ExperimentConfig {
    /// The name under which manifests store it.
    pub name: String,
    /// Tables such as `[sprt]`. A tournament carries them too, so that it can be judged later.
    pub tables: Vec<Node>,
    pub policy: Policy,
}

/// What an experiment asks of the store and the runner. It is stored with the run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Policy {
    /// Whether no game may be forfeited, unless the config allows some.
    pub forbids_faults: bool,
    /// Whether it may go on with the games of a plain tournament.
    pub continues_tournaments: bool,
    /// Whether stored games of built-in players count only if this very build played them. The
    /// games of an engine that has changed are then set aside, where otherwise the config is refused.
    pub needs_same_build: bool,
    /// Whether it is a tournament that ends when its `[sprt]` decides, as a match may be.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub ends_by_sprt: bool,
}

impl Policy {
    pub(super) fn is_default(&self) -> bool {
        *self == Self::default()
    }
}

impl ExperimentConfig {
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), tables: Vec::new(), policy: Policy::default() }
    }

    pub fn is_tournament(&self) -> bool {
        self.name == TOURNAMENT
    }

    pub fn table(&self, key: &str) -> Option<&Node> {
        self.tables.iter().find(|table| table.key == key)
    }

    /// Replaces a table by its checked form, in which every default is spelt out.
    pub fn set_table(&mut self, key: &str, checked: &Json) {
        self.tables.retain(|table| table.key != key);
        self.tables.push(Node::from_json(key, checked, &Origin::Named(format!("[{key}]"))));
    }
}
