//! Whether a config may go on with a stored run: it may add games, but change none.

use std::collections::BTreeSet;

use serde_json::{Map, Value as Json};

use crate::config::{conditions, engines};
use crate::manifest::Manifest;
use crate::{Config, Harness};

/// Each way in which `config`, played by `harness`, would give other games than the stored ones.
pub(crate) fn contradictions(stored: &Manifest, config: &Config, harness: &Harness) -> Vec<String> {
    let mut found = Vec::new();
    if stored.is_one_game {
        return vec!["it holds a single game from `play`".to_owned()];
    }
    if stored.harness.engine_revision != harness.engine_revision {
        found.push(format!(
            "it was played by {}, and this is engine revision {}",
            stored.harness, harness.engine_revision
        ));
    }
    if stored.config.seed != config.seed {
        found.push(format!("`seed` was {} and is now {}", stored.config.seed, config.seed));
    }
    if stored.config.brier != config.brier {
        found.push(format!("`brier` was {} and is now {}", stored.config.brier, config.brier));
    }
    for old in &stored.config.conditions {
        if let Some(new) = config.conditions.iter().find(|new| new.variant == old.variant) {
            compare("", &conditions::to_json(old), &conditions::to_json(new), &mut found);
        }
    }
    for old in &stored.config.engines {
        if let Some(new) = config.engines.iter().find(|new| new.name == old.name) {
            let [before, after] =
                [old, new].map(|entrant| engines::settings_json(&entrant.settings).into());
            compare(&format!("engine.{}.", old.name), &before, &after, &mut found);
        }
    }
    found
}

fn compare(prefix: &str, old: &Json, new: &Json, found: &mut Vec<String>) {
    let keys: BTreeSet<&String> =
        [old, new].into_iter().filter_map(Json::as_object).flat_map(Map::keys).collect();
    for key in keys {
        let (before, after) = (&old[key], &new[key]);
        let show =
            |json: &Json| if json.is_null() { "not set".to_owned() } else { json.to_string() };
        let difference = format!("`{prefix}{key}` was {} and is now {}", show(before), show(after));
        if before.is_object() {
            compare(&format!("{prefix}{key}."), before, after, found);
        } else if before != after && !found.contains(&difference) {
            found.push(difference);
        }
    }
}
