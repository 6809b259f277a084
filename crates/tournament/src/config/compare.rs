//! The one comparison of two configs. It covers every key that is not marked free.

use std::collections::{BTreeSet, HashMap};

use kriegbench_game::Advance;
use serde_json::{Map, Value as Json, json};

use super::checked::Config;
use super::schedule::Schedule;
use super::settings;

/// The keys at the top level that change no game. Those that could drop games from the schedule are
/// checked against the journal instead.
const FREE_KEYS: &[&str] = &[
    "name",
    "variants",
    "pairs",
    "schedule",
    "anchor",
    "annotate",
    "timing",
    "max_fault_share",
    "purpose",
    "policy",
    "staged",
    "stages",
];

/// Each way in which a game that both configs have would differ, in words.
pub fn differences(old: &Config, new: &Config) -> Vec<String> {
    let [mut before, mut after] = [old, new].map(compared_part);
    let mut found = Vec::new();
    if old.seed != new.seed {
        found.push(format!("`seed` was {} and is now {}", old.seed, new.seed));
    }
    let conditions = [before["conditions"].take(), after["conditions"].take()];
    let engines = [before["engine"].take(), after["engine"].take()];
    compare("`", &before, &after, &mut found);

    for variant in old.variants.iter().filter(|variant| new.variants.contains(variant)) {
        let prefix = if old.variants.len() > 1 { format!("in {variant}, `") } else { "`".into() };
        let [before, after] = conditions.each_ref().map(|all| &all[variant.name()]);
        compare(&prefix, before, after, &mut found);
    }
    let new_names = new.engines.iter().map(|engine| engine.name.as_str());
    let new_indices: HashMap<&str, usize> = new_names.zip(0..).collect();
    let [old_engines, new_engines] = &engines;
    for (old_index, engine) in old.engines.iter().enumerate() {
        if let Some(&new_index) = new_indices.get(engine.name.as_str()) {
            let prefix = format!("`engine.{}.", engine.name);
            compare(&prefix, &old_engines[old_index], &new_engines[new_index], &mut found);
        }
    }
    if openings_depend_on_order(old) && !have_one_order(old, new) {
        let reason =
            "`openings.advance` ties the openings to the list of engines, which has changed";
        found.push(reason.to_owned());
    }
    found
}

/// The stored form of a config, without its seed and its free keys.
fn compared_part(config: &Config) -> Json {
    let mut stored = config.to_stored();
    // An experiment's table says how games are judged or chosen, and not how they are played.
    stored.tables.clear();
    for table in &mut stored.engines {
        table.retain(|key, _| settings::find(key).is_none_or(|setting| !setting.is_free));
    }
    let mut json = json!(stored);
    for key in FREE_KEYS.iter().chain(&["seed"]) {
        json[key] = Json::Null;
    }
    for variant in &config.variants {
        // The book is held to its digest instead of its path.
        json["conditions"][variant.name()]["openings"]["book"] = Json::Null;
        // Tables give the same verdicts wherever they are kept.
        json["conditions"][variant.name()]["adjudication"]["tablebases"] = Json::Null;
    }
    json
}

fn compare(prefix: &str, old: &Json, new: &Json, found: &mut Vec<String>) {
    let show = |json: &Json| if json.is_null() { "not set".to_owned() } else { json.to_string() };
    let tables = [old, new].into_iter().filter_map(Json::as_object);
    for key in tables.flat_map(Map::keys).collect::<BTreeSet<_>>() {
        let before = &old[key];
        let after = &new[key];
        if prefix.ends_with(".env.") && before != after {
            found.push(format!("{prefix}{key}` is not as it was"));
        } else if before.is_object() || after.is_object() {
            compare(&format!("{prefix}{key}."), before, after, found);
        } else if before != after {
            found.push(format!("{prefix}{key}` was {} and is now {}", show(before), show(after)));
        }
    }
}

fn openings_depend_on_order(config: &Config) -> bool {
    config.conditions[0].book.as_ref().is_some_and(|book| book.advance != Advance::Round)
}

/// Whether the same engines meet in the same order in a round of either config.
fn have_one_order(old: &Config, new: &Config) -> bool {
    fn games<'a>(config: &'a Config, schedule: &'a Schedule) -> impl Iterator<Item = [&'a str; 2]> {
        schedule.round(0).map(|(_, slot)| {
            let [white, _] = slot.engines();
            [config.variants[slot.variant].name(), config.engines[white].name.as_str()]
        })
    }
    games(old, &Schedule::of(old)).eq(games(new, &Schedule::of(new)))
}
