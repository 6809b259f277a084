//! Files of games and openings that users bring.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use kriegbench_notation::pgn::{self, Fault};
use kriegbench_notation::text::Decoder;

use crate::error::Error;

/// The text of the file at `path`, or of standard input for `-`.
pub(crate) fn open(path: &Path) -> Result<Decoder<'static>, Error> {
    let decoder = if path == "-" {
        Decoder::new(io::stdin())
    } else {
        File::open(path).map_err(Into::into).and_then(Decoder::new)
    };
    decoder.map_err(|error| Error::refused(path, error.to_string()))
}

pub(crate) fn games(path: &Path) -> Result<pgn::Reader<'static>, Error> {
    Ok(pgn::Reader::after(String::new(), open(path)?))
}

pub(crate) fn refuse_line(path: &Path, line: usize, reason: impl ToString) -> Error {
    Error::refused(
        &PathBuf::from(format!("{}:{line}", name_of(path).display())),
        reason.to_string(),
    )
}

pub(crate) fn name_of(path: &Path) -> &Path {
    if path == "-" { Path::new("standard input") } else { path }
}

pub(crate) fn blame(path: &Path) -> impl Fn(Fault) -> Error {
    move |fault| refuse_line(path, fault.line, fault)
}
