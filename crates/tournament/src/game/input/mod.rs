//! Files of games and openings that users bring.

mod zipped;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use kriegbench_notation::kriegspiel;
use kriegbench_notation::pgn::{self, PgnError};
use kriegbench_notation::text::{DecodeError, Decoder};

use super::Variant;
use crate::error::Error;

/// A file that is open for reading.
pub(crate) struct Input {
    pub(crate) decoder: Decoder<'static>,
    /// The name whose extension tells what the text is: for a zip archive, that of the file in it.
    pub(crate) name: PathBuf,
}

/// The text of the file at `path`, or of standard input for `-`. A gzip file is unpacked, and so
/// is a zip archive of one file. Without an `encoding`, it is detected.
pub(crate) fn open(path: &Path, encoding: Option<&str>) -> Result<Input, Error> {
    let refuse = |reason: String| Error::refused(name_of(path), reason);
    let failed = |error: DecodeError| refuse(error.to_string());
    let mut name = path.to_owned();
    let source: Box<dyn Read> = if path == "-" {
        Box::new(io::stdin())
    } else {
        let file = File::open(path).map_err(|error| failed(error.into()))?;
        if zipped::is_zip(&file).map_err(|error| failed(error.into()))? {
            let member = zipped::Member::open(file).map_err(refuse)?;
            name = PathBuf::from(&member.name);
            Box::new(member)
        } else {
            Box::new(file)
        }
    };
    let mut decoder = Decoder::new(source).map_err(failed)?;
    if let Some(encoding) = encoding {
        decoder = decoder.with_encoding(encoding).map_err(failed)?;
    }
    Ok(Input { decoder, name })
}

/// The games of a PGN file, opened as [`open`] does.
pub(crate) fn games(path: &Path, encoding: Option<&str>) -> Result<pgn::Reader<'static>, Error> {
    Ok(pgn::Reader::after(String::new(), open(path, encoding)?.decoder))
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

/// A warning if the game may have failed attempts that are not read when it is played as `variant`.
pub(crate) fn unread_comment(game: &pgn::Game, variant: Variant) -> Option<PgnError> {
    if variant == Variant::Kriegspiel {
        return kriegspiel::unread_comment(game);
    }
    if !kriegspiel::is_kriegspiel(game) {
        return None;
    }
    Some(game.fault(format!("the variant is {variant}, so the Kriegspiel comments were not read")))
}
