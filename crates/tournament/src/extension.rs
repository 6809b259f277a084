//! Whether a config may go on with a stored run: it may add games, but change none.

use std::collections::BTreeSet;

use serde_json::{Map, Value as Json};

use crate::Entrant;
use crate::config::{Purpose, conditions};
use crate::game::Advance;
use crate::manifest::Manifest;

/// Keys that may change. The paths are held to their digests instead, so a run can be moved.
const FREE_KEYS: &[&str] = &["book", "command", "dir", "inputs", "restart", "timeout_ms"];

/// Each way in which `wanted` would give other games than the stored ones.
pub(crate) fn contradictions(stored: &Manifest, wanted: &Manifest) -> Vec<String> {
    if stored.is_one_game {
        return vec!["it holds a single game from `play`".to_owned()];
    }
    let (old, new, mut found) = (&stored.config, &wanted.config, Vec::new());
    let revision = wanted.harness.engine_revision;
    if stored.harness.engine_revision != revision && new.engines.iter().any(Entrant::is_built_in) {
        found.push(format!(
            "it was played by {}, and this is engine revision {revision}",
            stored.harness
        ));
    }
    // A sequential test may decide on any run's pairs, but nothing else mixes.
    if old.purpose != new.purpose
        && (old.purpose, new.purpose) != (Purpose::Tournament, Purpose::Gate)
    {
        found.push(format!(
            "it was made by `{}`, not by `{}`",
            old.purpose.command(),
            new.purpose.command()
        ));
    }
    let is_built_in = new.engines.iter().any(Entrant::is_built_in);
    if new.purpose == Purpose::Gate && is_built_in && stored.harness.commit != wanted.harness.commit
    {
        found.push(format!(
            "a gate reuses no games of another build, and these are from {}",
            stored.harness
        ));
    }
    if old.seed != new.seed {
        found.push(format!("`seed` was {} and is now {}", old.seed, new.seed));
    }
    if old.measures.brier != new.measures.brier {
        found.push(format!("`brier` was {} and is now {}", old.measures.brier, new.measures.brier));
    }
    if stored.book_digest != wanted.book_digest {
        found.push("`openings.book` gives other openings than it did".to_owned());
    }
    let depends_on_order =
        old.conditions[0].book.as_ref().is_some_and(|book| book.advance != Advance::Round);
    let cast = |config: &crate::Config| {
        config
            .round(0)
            .map(|slot| {
                (config.variants[slot.variant], config.engines[slot.engines()[0]].name.clone())
            })
            .collect::<Vec<_>>()
    };
    if depends_on_order && cast(old) != cast(new) {
        found.push(
            "`openings.advance` ties the openings to the list of engines, which has changed"
                .to_owned(),
        );
    }
    for before in &old.conditions {
        if let Some(after) = new.conditions.iter().find(|after| after.variant == before.variant) {
            let place = if old.variants.len() > 1 {
                format!("in {}, ", before.variant)
            } else {
                String::new()
            };
            compare(
                &format!("{place}`"),
                &conditions::to_json(before),
                &conditions::to_json(after),
                &mut found,
            );
        }
    }
    for before in &old.engines {
        let Some(after) = new.engines.iter().find(|after| after.name == before.name) else {
            continue;
        };
        let name = &before.name;
        compare(
            &format!("`engine.{name}."),
            &before.settings_json().into(),
            &after.settings_json().into(),
            &mut found,
        );
        let change = stored
            .programs
            .get(name)
            .and_then(|then| then.change(&wanted.programs.get(name).cloned().unwrap_or_default()));
        found.extend(change.map(|change| format!("the engine {name:?} is not the same: {change}")));
    }
    found
}

fn compare(prefix: &str, old: &Json, new: &Json, found: &mut Vec<String>) {
    let keys: BTreeSet<&String> =
        [old, new].into_iter().filter_map(Json::as_object).flat_map(Map::keys).collect();
    for key in keys.into_iter().filter(|key| !FREE_KEYS.contains(&key.as_str())) {
        let (before, after) = (&old[key], &new[key]);
        let show =
            |json: &Json| if json.is_null() { "not set".to_owned() } else { json.to_string() };
        if before.is_object() || after.is_object() {
            compare(&format!("{prefix}{key}."), before, after, found);
        } else if before != after {
            found.push(format!("{prefix}{key}` was {} and is now {}", show(before), show(after)));
        }
    }
}
