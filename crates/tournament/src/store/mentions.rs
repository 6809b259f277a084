//! The files that an engine's own text names: its arguments, its launcher and its sources.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use kriegbench_external::Program;

/// A longer file is data, and not a script.
const MAX_TEXT_BYTES: u64 = 1 << 20;

/// Each run of characters that could be a path, outside the lines of comments.
pub(super) struct Mentions {
    words: BTreeSet<String>,
    /// Where a relative one may start.
    folders: [PathBuf; 2],
}

impl Mentions {
    /// Those of the arguments of `program`, whose own folder is `home`, and of the `texts`.
    pub(super) fn of(program: &Program, home: &Path, texts: &[PathBuf]) -> Self {
        let is_short =
            |path: &&PathBuf| path.metadata().is_ok_and(|file| file.len() <= MAX_TEXT_BYTES);
        let texts = texts.iter().filter(is_short).filter_map(|path| fs::read_to_string(path).ok());
        let mut words = BTreeSet::new();
        for text in texts.chain(program.args.iter().cloned()) {
            let code = text.lines().filter(|line| !line.trim_start().starts_with('#'));
            let ends_word = |mark: char| !mark.is_alphanumeric() && !"_-./".contains(mark);
            for word in code.flat_map(|line| line.split(ends_word)) {
                // What comes before the first slash may be a variable, as in `$HERE/src`.
                let rest = word.split_once('/').map(|(_, rest)| rest);
                let paths = [word].into_iter().chain(rest);
                words.extend(
                    paths.filter(|path| path.contains(char::is_alphanumeric)).map(str::to_owned),
                );
            }
        }
        let start = program.dir.clone().unwrap_or_else(|| ".".into());
        Self { words, folders: [home.to_owned(), start] }
    }

    pub(super) fn has_name_of(&self, path: &Path) -> bool {
        path.file_name().is_some_and(|name| self.words.contains(&*name.to_string_lossy()))
    }

    /// The files, and the folders that are named by a relative path.
    pub(super) fn paths(&self) -> BTreeSet<PathBuf> {
        let mut paths = BTreeSet::new();
        for word in self.words.iter().map(Path::new) {
            let places = self.folders.iter().map(|folder| folder.join(word));
            paths.extend(
                places.filter(|path| path.is_file() || (word.is_relative() && path.is_dir())),
            );
        }
        paths
    }
}
