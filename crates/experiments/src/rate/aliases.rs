//! The other names under which a player appears.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use kriegbench_game::{Error, input};
use kriegbench_tournament::analysis::Warning;

use super::alias_file;
use super::players::normalized;

#[derive(Default)]
pub(super) struct Aliases {
    main_names: BTreeMap<String, String>,
    /// Aliases that were given for two players, each with its error. A note may stand in many rows, so
    /// that is an error only once a game has the name.
    contradictions: Vec<(String, Error)>,
    /// The rows of the file that have one name and nothing else.
    lone_names: Vec<String>,
    is_file_empty: bool,
    /// The names that games have, before any is replaced.
    seen: HashSet<String>,
}

impl Aliases {
    /// Each of `given` is an alias and its main name. Each row of `file` has a main name first.
    pub(super) fn read(given: &[(String, String)], file: Option<&Path>) -> Result<Self, Error> {
        let mut aliases = Self::default();
        if let Some(path) = file {
            let rows = alias_file::read(path)?;
            aliases.is_file_empty = rows.iter().all(|row| row.aliases.is_empty());
            for row in rows {
                for alias in &row.aliases {
                    aliases.add(alias, &row.main, |it| input::refuse_line(path, row.line, it));
                }
                if row.aliases.is_empty() {
                    aliases.lone_names.push(normalized(&row.main));
                }
            }
        }
        for (alias, main) in given {
            aliases.add(alias, main, |reason| Error::refused(Path::new("--alias"), reason));
        }
        Ok(aliases)
    }

    fn add(&mut self, alias: &str, main: &str, refuse: impl Fn(String) -> Error) {
        let alias = normalized(alias);
        let main = self.main_name(normalized(main));
        match self.main_names.get(&alias).map(|_| self.main_name(alias.clone())) {
            Some(known) if known != main => {
                let error = refuse(format!("{alias:?} cannot be both {known:?} and {main:?}"));
                self.contradictions.push((alias, error));
            }
            None if alias != main => {
                self.main_names.insert(alias, main);
            }
            _ => {}
        }
    }

    /// A main name may have become an alias later, but [`Self::add`] closes no circle.
    pub(super) fn main_name(&self, mut name: String) -> String {
        while let Some(main) = self.main_names.get(&name) {
            name.clone_from(main);
        }
        name
    }

    /// [`Self::main_name`] of a name that a game has.
    pub(super) fn resolve(&mut self, name: String) -> String {
        if !self.seen.contains(&name) {
            self.seen.insert(name.clone());
        }
        self.main_name(name)
    }

    /// What is amiss, once all games are read.
    ///
    /// # Errors
    /// If a name that matters was given for two players.
    pub(super) fn check(&mut self) -> Result<Vec<Warning>, Error> {
        let mains: HashSet<&String> = self.main_names.values().collect();
        let matters = |name: &String| self.seen.contains(name) || mains.contains(name);
        if let Some(index) = self.contradictions.iter().position(|(alias, _)| matters(alias)) {
            return Err(self.contradictions.swap_remove(index).1);
        }
        let unused = self.main_names.keys().filter(|alias| !matters(alias));
        let unused = unused.chain(self.lone_names.iter().filter(|name| !matters(name)));
        let mut joined = BTreeMap::<String, usize>::new();
        for name in &self.seen {
            *joined.entry(self.main_name(name.clone())).or_default() += 1;
        }
        let new = joined.iter().filter(|&(main, &names)| names == 1 && !self.seen.contains(main));
        let warnings = [
            self.is_file_empty.then(|| Warning::Other("the file of aliases has none".to_owned())),
            warning("aliases that no game has", unused.collect()),
            warning("aliases of a name that no game has", new.map(|it| it.0).collect()),
        ];
        Ok(warnings.into_iter().flatten().collect())
    }
}

fn warning(what: &str, names: Vec<&String>) -> Option<Warning> {
    let first = names.first()?;
    Some(Warning::Other(format!("{what} join nobody: {}. The first is {first:?}", names.len())))
}
