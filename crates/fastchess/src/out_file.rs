//! A file that a flag names for a match to write.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use chrono::Local;
use kriegbench_game::Error;
use kriegbench_tournament::ConfigError;
use kriegbench_tournament::config::Node;

use crate::command_line::flags::{Flag, is_on};

#[derive(Clone, Debug)]
pub(crate) struct OutFile {
    pub(crate) path: PathBuf,
    /// Whether what it holds is kept.
    pub(crate) appends: bool,
}

impl OutFile {
    /// From `flag`, whose words are `table`. With no `file`, the name has the date and the time.
    pub(crate) fn read(flag: Flag<'_>, table: &Node, extension: &str) -> Result<Self, ConfigError> {
        let dated = || format!("fastchess_{}.{extension}", timestamp()).into();
        let path = flag.values("file").last().map_or_else(dated, PathBuf::from);
        Ok(Self { path, appends: is_on(table, "append", true)? })
    }

    /// Opens it, and makes its folder if need be.
    pub(crate) fn create(&self) -> Result<File, Error> {
        let open = || {
            fs::create_dir_all(self.path.parent().unwrap_or(Path::new("")))?;
            File::options()
                .create(true)
                .write(true)
                .append(self.appends)
                .truncate(!self.appends)
                .open(&self.path)
        };
        open().map_err(|error| self.refuse(&error))
    }

    pub(crate) fn refuse(&self, error: &io::Error) -> Error {
        Error::refused(&self.path, format!("cannot write this file: {error}"))
    }
}

pub(crate) fn timestamp() -> String {
    Local::now().format("%Y%m%d_%H%M%S").to_string()
}
