//! Files of games and openings that users bring.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use kriegbench_notation::pgn::{self, PgnError};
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

/// The games of a PGN file.
pub(crate) fn games(path: &Path) -> Result<pgn::Reader<'static>, Error> {
    Ok(pgn::Reader::after(String::new(), open(path)?))
}

/// An error that names the file and the line.
pub(crate) fn refuse_line(path: &Path, line: usize, reason: impl ToString) -> Error {
    let place = PathBuf::from(format!("{}:{line}", name_of(path).display()));
    Error::refused(&place, reason.to_string())
}

/// What messages call the file.
pub(crate) fn name_of(path: &Path) -> &Path {
    if path == "-" { Path::new("standard input") } else { path }
}

/// For `map_err`: adds the file and the line to an error in a PGN game.
pub(crate) fn blame(path: &Path) -> impl Fn(PgnError) -> Error {
    move |error| refuse_line(path, error.line, error)
}
