//! The file of `-pgnout`.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::PathBuf;

use super::PgnOut;
use crate::error::Error;
use crate::game::Game;

pub(super) struct PgnFile {
    path: PathBuf,
    file: File,
    /// The `GameId` of each game that the file held already.
    known: HashSet<String>,
}

impl PgnFile {
    /// Only a match that `may_resume` looks at what the file holds.
    pub(super) fn open(wanted: &PgnOut, may_resume: bool) -> Result<Self, Error> {
        let path = wanted.path.clone();
        let open = || {
            let mut options = File::options();
            options.create(true).write(true).append(wanted.appends).truncate(!wanted.appends);
            let file = options.open(&path)?;
            let mut known = HashSet::new();
            if may_resume && path.is_file() {
                for line in BufReader::new(File::open(&path)?).split(b'\n') {
                    known.extend(game_id(&line?));
                }
            }
            Ok(Self { path: path.clone(), file, known })
        };
        open().map_err(|error: io::Error| {
            Error::refused(&path, format!("cannot write this file: {error}"))
        })
    }

    pub(super) fn holds(&self, game: &Game) -> bool {
        !self.known.is_empty()
            && self.known.contains(&format!("{}/{}", game.id(), game.record.digest()))
    }

    /// In one write, so that a kill leaves no half game.
    pub(super) fn append(&mut self, text: &str) -> Result<(), Error> {
        self.file.write_all(text.as_bytes()).map_err(Error::io("write", &self.path))
    }
}

fn game_id(line: &[u8]) -> Option<String> {
    let id = line.strip_prefix(b"[GameId \"")?.trim_ascii_end().strip_suffix(b"\"]")?;
    String::from_utf8(id.to_vec()).ok()
}
