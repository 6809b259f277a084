//! The reports and summaries of a folder. Only a file that kriegbench wrote is ever replaced.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use kriegbench_game::Error;

use super::{folder, inputs};
use crate::older;

/// A folder into which a command writes files under names of its own choice.
#[derive(Debug)]
pub struct Outputs {
    folder: PathBuf,
    /// The last two digests of each file that was written, since a crash may leave either.
    written: BTreeMap<String, Vec<String>>,
    /// Whether the user has a file under the name of that record.
    has_foreign_record: bool,
    /// Each file that had been edited, and the name under which it is kept.
    pub kept: Vec<[PathBuf; 2]>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Replaceable,
    Edited,
    Foreign,
}

impl Outputs {
    /// Nothing is written yet, and `folder` need not be there.
    pub fn of(folder: &Path) -> Self {
        let record = folder::read(&folder.join(folder::WRITTEN)).ok();
        let written =
            record.filter(|bytes| !bytes.is_empty()).map(|bytes| serde_json::from_slice(&bytes));
        let has_foreign_record = matches!(written, Some(Err(_)));
        let written = written.and_then(Result::ok).unwrap_or_else(|| older::run::written(folder));
        Self { folder: folder.to_owned(), written, has_foreign_record, kept: Vec::new() }
    }

    fn state(&self, name: &str) -> State {
        let path = self.folder.join(name);
        if !fs::metadata(&path).is_ok_and(|file| file.len() > 0) {
            return State::Replaceable;
        }
        match self.written.get(name).filter(|_| path.is_file()) {
            Some(own) if inputs::digest_file(&path).is_ok_and(|now| own.contains(&now)) => {
                State::Replaceable
            }
            Some(_) => State::Edited,
            None => State::Foreign,
        }
    }

    /// # Errors
    /// If the folder has a file of this name that kriegbench did not write.
    pub fn check(&self, name: &str) -> Result<(), Error> {
        let name = if self.has_foreign_record { folder::WRITTEN } else { name };
        if self.state(name) != State::Foreign {
            return Ok(());
        }
        let reason = "kriegbench did not write this file, and will not replace it. Move it, or choose \
                      another folder";
        Err(Error::refused(&self.folder.join(name), reason))
    }

    /// Writes a file in one step. One that has been edited is kept under another name, or where it is if
    /// it is a config and there is nothing new to write.
    ///
    /// # Errors
    /// As [`Self::check`], and if it cannot be written. An older file is then left whole.
    pub fn write(
        &mut self,
        name: &str,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Error> {
        self.check(name)?;
        fs::create_dir_all(&self.folder).map_err(Error::io("create the folder", &self.folder))?;
        let path = self.folder.join(name);
        let draft = folder::Draft::write(&path, write)?;
        let digest = inputs::digest_file(&draft.path)?;
        let last = self.written.get(name).and_then(|own| own.last().cloned());
        let is_new = last.as_ref() != Some(&digest);
        if self.state(name) == State::Edited && inputs::digest_file(&path)? != digest {
            if !is_new && name.ends_with(".toml") {
                return Ok(());
            }
            self.keep(&path)?;
        }
        if is_new {
            self.written.insert(name.to_owned(), last.into_iter().chain([digest]).collect());
            self.save()?;
        }
        draft.commit()
    }

    /// Removes a file, or keeps it under another name if it has been edited.
    pub fn remove(&mut self, name: &str) -> Result<(), Error> {
        self.check(name)?;
        let path = self.folder.join(name);
        match self.state(name) {
            State::Edited => self.keep(&path),
            _ if path.exists() => fs::remove_file(&path).map_err(Error::io("remove", &path)),
            _ => Ok(()),
        }
    }

    pub(super) fn save(&self) -> Result<(), Error> {
        folder::write_json(&self.folder.join(folder::WRITTEN), &self.written)
    }

    /// The files that kriegbench wrote. A record from elsewhere may name any path, so only plain names count.
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        let is_plain = |name: &&str| Path::new(name).file_name() == Some(name.as_ref());
        self.written
            .keys()
            .map(String::as_str)
            .filter(is_plain)
            .filter(|name| self.check(name).is_ok())
    }

    fn keep(&mut self, path: &Path) -> Result<(), Error> {
        let extension = path.extension().unwrap_or_default();
        let names = folder::numbered(&path.with_extension("kept"));
        let mut names = names.map(|stem| stem.with_added_extension(extension));
        let copy = names.find(|name| fs::symlink_metadata(name).is_err()).unwrap_or_default();
        fs::rename(path, &copy).map_err(Error::io("move", path))?;
        self.kept.push([path.to_owned(), copy]);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_names_no_file_outside_its_folder() {
        let folder = tempfile::tempdir().unwrap();
        let record = r#"{"../notes.md": [], "/notes.md": [], "..": [], "summary.md": []}"#;
        fs::write(folder.path().join(folder::WRITTEN), record).unwrap();
        assert_eq!(Vec::from_iter(Outputs::of(folder.path()).names()), ["summary.md"]);
    }
}
