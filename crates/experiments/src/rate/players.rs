//! The players' names, however they were typed.

use std::collections::HashMap;

use kriegbench_notation::pgn::{Game, PgnError};
use kriegbench_stats::MAX_PLAYERS;
use kriegbench_tournament::analysis::Warning;
use unicode_normalization::UnicodeNormalization;

use super::tags;

#[derive(Default)]
pub(crate) struct Players {
    pub(crate) names: Vec<String>,
    indices: HashMap<String, u16>,
}

impl Players {
    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        self.indices.get(&normalized(name)).copied().map(usize::from)
    }

    /// The index of a name from [`name_in`].
    ///
    /// # Errors
    /// With the reason, if there is no room for another player.
    pub(super) fn add(&mut self, name: String) -> Result<u16, String> {
        if let Some(&index) = self.indices.get(&name) {
            return Ok(index);
        }
        if self.names.len() == MAX_PLAYERS {
            return Err(format!("{name:?} is past the limit of {MAX_PLAYERS} players"));
        }
        let index = self.names.len() as u16;
        self.indices.insert(name.clone(), index);
        self.names.push(name);
        Ok(index)
    }

    /// Adds all of `names`, or none if there is no room.
    pub(crate) fn add_all(&mut self, names: &[String]) -> Result<(), String> {
        let known = self.names.len();
        let added = names.iter().try_for_each(|name| self.add(name.clone()).map(drop));
        if added.is_err() {
            for name in self.names.split_off(known) {
                self.indices.remove(&name);
            }
        }
        added
    }

    /// A warning if two names may well be one player's.
    pub(super) fn warning(&self) -> Option<Warning> {
        let mut first_with = HashMap::new();
        let mut lookalikes = Vec::new();
        for name in &self.names {
            let first = *first_with.entry(name.to_lowercase().replace(' ', "")).or_insert(name);
            if first != name {
                lookalikes.push((first, name));
            }
        }
        let (first, second) = lookalikes.first()?;
        Some(Warning::Other(format!(
            "names that differ from another only in letter case or spaces are rated apart: {}. \
             The first are {first:?} and {second:?}, which --alias would join",
            lookalikes.len()
        )))
    }
}

pub(crate) fn name_in(game: &Game, tag: &str) -> Result<String, PgnError> {
    let name = normalized(tags::known(game, tag).unwrap_or_default());
    if name.trim_matches('?').is_empty() || name == "N.N." {
        return Err(game.fault(format!("the tag {tag} names no player")));
    }
    Ok(name)
}

/// One text for all that look the same: accents composed, spaces plain, invisible marks dropped.
pub(crate) fn normalized(name: &str) -> String {
    let is_invisible = |symbol: char| {
        matches!(symbol, '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}')
    };
    let is_space = |symbol: char| symbol.is_control() || symbol.is_whitespace();
    let name = if name.is_ascii() {
        name.replace(is_space, " ")
    } else {
        name.replace(is_invisible, "").replace(is_space, " ").nfc().collect()
    };
    name.trim().to_owned()
}
