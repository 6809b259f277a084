//! The part of a config that belongs to its experiment.
//!
//! The experiments read their own tables. This layer only carries them, beside the few facts that
//! the store and the runner need.

use serde_json::Value as Json;

use super::Node;
use crate::error::Origin;

/// The name of the experiment that only plays its schedule.
pub(crate) const TOURNAMENT: &str = "tournament";

#[derive(Clone, Debug)]
pub(crate) struct ExperimentConfig {
    /// The name under which manifests store it.
    pub(crate) name: String,
    /// Tables such as `[sprt]`. A tournament carries them too, so that it can be judged later.
    pub(crate) tables: Vec<Node>,
    /// The share of the games that may be forfeited, unless the config says otherwise.
    pub(crate) default_fault_share: f64,
    /// Whether it may go on with the games of a plain tournament.
    pub(crate) continues_tournaments: bool,
    /// Whether stored games of built-in players count only if this very build played them.
    pub(crate) needs_same_build: bool,
}

impl ExperimentConfig {
    pub(crate) fn named(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            tables: Vec::new(),
            default_fault_share: 0.02,
            continues_tournaments: false,
            needs_same_build: false,
        }
    }

    pub(crate) fn is_tournament(&self) -> bool {
        self.name == TOURNAMENT
    }

    pub(crate) fn table(&self, key: &str) -> Option<&Node> {
        self.tables.iter().find(|table| table.key == key)
    }

    /// Replaces a table by its checked form, in which every default is spelt out.
    pub(crate) fn set_table(&mut self, key: &str, checked: &Json) {
        self.tables.retain(|table| table.key != key);
        self.tables.push(Node::from_json(key, checked, &Origin::Named(format!("[{key}]"))));
    }
}
