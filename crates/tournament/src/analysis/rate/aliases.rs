//! The other names under which a player appears.

use std::collections::HashMap;
use std::path::Path;

use super::players::normalized;
use crate::error::Error;
use crate::game::input;

const MAX_FILE_BYTES: usize = 16 << 20;

#[derive(Default)]
pub(super) struct Aliases {
    main_names: HashMap<String, String>,
}

impl Aliases {
    /// Each of `given` is an alias and its main name. Each row of `file` has a main name first.
    pub(super) fn read(given: &[(String, String)], file: Option<&Path>) -> Result<Self, Error> {
        let mut aliases = Self::default();
        if let Some(path) = file {
            aliases.read_file(path)?;
        }
        for (alias, main) in given {
            aliases
                .add(alias, main)
                .map_err(|reason| Error::refused(Path::new("--alias"), reason))?;
        }
        Ok(aliases)
    }

    fn read_file(&mut self, path: &Path) -> Result<(), Error> {
        let refuse = |reason: String| Error::refused(input::name_of(path), reason);
        let mut text = String::new();
        let has_more = input::open(path, None)?.decoder.read_into(&mut text, MAX_FILE_BYTES + 1);
        if has_more.map_err(|error| refuse(error.to_string()))? {
            return Err(refuse("a file of aliases has a limit of 16 MiB".to_owned()));
        }
        // Spreadsheets save with any of these, and a name may well hold a comma.
        let delimiter =
            [b'\t', b';'].into_iter().find(|&mark| text.as_bytes().contains(&mark)).unwrap_or(b',');
        let mut builder = csv::ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(delimiter).comment(Some(b'#'));
        for row in builder.from_reader(text.as_bytes()).records() {
            let row = row.map_err(|error| refuse(error.to_string()))?;
            let line = row.position().map_or(1, |position| position.line() as usize);
            let mut names = row
                .iter()
                .map(|cell| cell.trim().trim_matches('"'))
                .filter(|name| !name.is_empty())
                .peekable();
            let Some(main) = names.next() else { continue };
            if names.peek().is_none() {
                let reason =
                    "a row needs a name, and then its other names, with commas between them";
                return Err(input::refuse_line(path, line, reason));
            }
            for alias in names {
                self.add(alias, main).map_err(|reason| input::refuse_line(path, line, reason))?;
            }
        }
        Ok(())
    }

    fn add(&mut self, alias: &str, main: &str) -> Result<(), String> {
        let alias = normalized(alias);
        let main = self.main_name(normalized(main));
        match self.main_names.get(&alias).map(|_| self.main_name(alias.clone())) {
            Some(known) if known != main => {
                Err(format!("{alias:?} cannot be both {known:?} and {main:?}"))
            }
            None if alias != main => {
                self.main_names.insert(alias, main);
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// A main name may have become an alias later, but [`Self::add`] closes no circle.
    pub(super) fn main_name(&self, mut name: String) -> String {
        while let Some(main) = self.main_names.get(&name) {
            name.clone_from(main);
        }
        name
    }
}
