//! Names for the versions of a history, of which no two are alike.

use std::collections::{BTreeMap, HashMap};

use serde_json::Value as Json;

use super::version::Version;

#[derive(Clone, Debug)]
pub struct Name {
    /// Its `revision`, its short commit, or a digest of its files.
    pub source: String,
    /// Those of its settings that not all versions share, as `key=value` words.
    pub settings: String,
    /// The source, with the settings if it takes those to tell the version.
    pub label: String,
}

pub(super) fn names(versions: &[Version]) -> Vec<Name> {
    let settings: Vec<_> = versions.iter().map(flat_settings).collect();
    let sources: Vec<String> = versions.iter().map(Version::label).collect();
    let mut uses = HashMap::<_, usize>::new();
    let name = |(source, own): (&String, &BTreeMap<String, String>)| {
        let is_shared = |key, value| settings.iter().all(|other| other.get(key) == Some(value));
        let differing = own.iter().filter(|(key, value)| !is_shared(*key, *value));
        let words: Vec<String> = differing.map(|(key, value)| format!("{key}={value}")).collect();
        let words = words.join(" ");
        let mut namesakes = sources.iter().zip(&settings).filter(|(other, _)| *other == source);
        let needs_words = !words.is_empty() && namesakes.any(|(_, other)| other != own);
        let uses = uses.entry((source.clone(), words.clone())).or_default();
        *uses += 1;
        let source = if *uses > 1 { format!("{source} ({uses})") } else { source.clone() };
        let label = if needs_words { format!("{source} with {words}") } else { source.clone() };
        Name { source, settings: words, label }
    };
    sources.iter().zip(&settings).map(name).collect()
}

/// With each entry of a table as a key of its own, such as `options.Hash`.
fn flat_settings(version: &Version) -> BTreeMap<String, String> {
    let text = |value: &Json| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let mut flat = BTreeMap::new();
    for (key, value) in &version.settings {
        match value.as_object() {
            Some(table) => {
                flat.extend(table.iter().map(|(name, it)| (format!("{key}.{name}"), text(it))))
            }
            None => flat.extend([(key.clone(), text(value))]),
        }
    }
    flat
}
