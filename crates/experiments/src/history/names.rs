//! Names that tell the versions of a history apart.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde_json::Value as Json;

use super::version::Version;

#[derive(Clone, Debug)]
pub struct Name {
    /// Its `revision`, its short commit, or a digest of its files.
    pub source: String,
    /// The settings in which it differs from other versions, as `key=value` words.
    pub settings: String,
    /// The source, with the settings if it takes those to tell the version.
    pub label: String,
}

type Settings = BTreeMap<String, String>;

pub(super) struct Names {
    /// The source and the settings of each version.
    versions: Vec<(String, Settings)>,
    /// The keys that have several values in the history.
    varied_keys: HashSet<String>,
    /// The sources that have several sets of settings.
    shared_sources: HashSet<String>,
}

impl Names {
    pub(super) fn new(versions: &[Version]) -> Self {
        let versions: Vec<_> = versions.iter().map(|it| (it.label(), flat_settings(it))).collect();
        let varied_keys = with_several(versions.iter().flat_map(|(_, settings)| settings));
        let shared_sources = with_several(versions.iter().map(|(source, it)| (source, it)));
        Self { versions, varied_keys, shared_sources }
    }

    /// The names of the `members` of one lineage, of which no two are alike.
    pub(super) fn of(&self, members: &[usize]) -> Vec<Name> {
        let members = || members.iter().map(|&member| &self.versions[member]);
        let mut holders = HashMap::<_, usize>::new();
        for key in members().flat_map(|(_, settings)| settings.keys()) {
            *holders.entry(key).or_default() += 1;
        }
        let differs =
            |key: &String| self.varied_keys.contains(key) || holders[key] < members().len();
        let mut uses = HashMap::<_, usize>::new();
        let name = |(source, settings): &(String, Settings)| {
            let differing = settings.iter().filter(|(key, _)| differs(key));
            let words: Vec<_> = differing.map(|(key, value)| format!("{key}={value}")).collect();
            let words = words.join(" ");
            let needs_words = !words.is_empty() && self.shared_sources.contains(source);
            let uses = uses.entry((source.clone(), words.clone())).or_default();
            *uses += 1;
            let source = if *uses > 1 { format!("{source} ({uses})") } else { source.clone() };
            let label = if needs_words { format!("{source} with {words}") } else { source.clone() };
            Name { source, settings: words, label }
        };
        members().map(name).collect()
    }
}

/// The keys that come with more than one value.
fn with_several<'a, V: PartialEq + 'a>(
    entries: impl Iterator<Item = (&'a String, &'a V)>,
) -> HashSet<String> {
    let mut first = HashMap::new();
    let others = entries.filter(|&(key, value)| *first.entry(key).or_insert(value) != value);
    others.map(|(key, _)| key.clone()).collect()
}

/// With each entry of a table as a key of its own, such as `options.Hash`.
fn flat_settings(version: &Version) -> Settings {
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
