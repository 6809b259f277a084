//! Files of games and openings that users bring.

mod archive;
mod doubts;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use kriegbench_notation::pgn::{self, PgnError};
use kriegbench_notation::text::{COMPRESSED_EXTENSIONS, DecodeError, Decoder};

pub use self::doubts::{Doubt, Doubts};
use crate::Error;

/// Enough to tell the form of a text, and to guess its encoding from many names.
const HEAD_BYTES: usize = 1 << 18;

/// A file that is open for reading.
pub struct Input {
    pub decoder: Decoder<'static>,
    /// The extension that tells what the text is, in lower case: `epd` for `book.epd.gz`, and for a
    /// zip archive that of the file in it.
    pub extension: String,
}

/// The text of the file at `path`, or of standard input for `-`. A compressed file is unpacked,
/// and so is a zip archive of one file. Without an `encoding`, it is detected.
pub fn open(path: &Path, encoding: Option<&str>) -> Result<Input, Error> {
    let refuse = |reason: String| Error::refused(name_of(path), reason);
    let failed = |error: DecodeError| refuse(error.to_string());
    let mut name = path.to_owned();
    let source: Box<dyn Read> = if path == "-" {
        Box::new(io::stdin())
    } else {
        let file = File::open(path).map_err(|error| failed(error.into()))?;
        if archive::is_zip(&file).map_err(|error| failed(error.into()))? {
            let member = archive::Member::open(file).map_err(refuse)?;
            name = PathBuf::from(&member.name);
            Box::new(member)
        } else {
            Box::new(file)
        }
    };
    let decoder = Decoder::new(source, encoding).map_err(failed)?;
    Ok(Input { decoder, extension: text_extension(&name) })
}

/// As [`Input::extension`], by the name alone.
pub fn text_extension(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let extensions = name.split('.').skip(1).filter(|last| !COMPRESSED_EXTENSIONS.contains(last));
    extensions.last().unwrap_or_default().to_owned()
}

/// The same, with as much of the text already read as tells its form.
pub fn open_head(path: &Path, encoding: Option<&str>) -> Result<(String, Decoder<'static>), Error> {
    let mut decoder = open(path, encoding)?.decoder;
    let mut head = String::new();
    let read = decoder.read_into(&mut head, HEAD_BYTES);
    read.map_err(|error| Error::refused(name_of(path), error.to_string()))?;
    Ok((head, decoder))
}

/// Whether a file that starts with `head` holds objects in JSON. PGN may start with a bracket too.
pub fn is_json(head: &str) -> bool {
    // A remark above JSON is an error, but one that the reader of JSON should report.
    let is_remark = |line: &&str| ["```", "//", "#"].iter().any(|mark| line.starts_with(mark));
    let remarks: usize = head.split_inclusive('\n').take_while(is_remark).map(str::len).sum();
    let text = head[remarks..].trim_start();
    let object = text.strip_prefix('[').unwrap_or(text).trim_start();
    let key = object.strip_prefix('{').and_then(|rest| rest.trim_start().strip_prefix('"'));
    let after_key = key.and_then(|rest| rest.split_once('"'));
    after_key.is_some_and(|(_, rest)| rest.trim_start().starts_with(':'))
}

/// The games of a PGN file, opened as [`open`] does.
pub fn games(path: &Path, encoding: Option<&str>) -> Result<pgn::Reader<'static>, Error> {
    let (head, decoder) = open_head(path, encoding)?;
    if is_json(&head) {
        let reason = "this is JSON, and not PGN; `import` makes a run of kriegspiel.org's games";
        return Err(Error::refused(name_of(path), reason));
    }
    Ok(pgn::Reader::after(head, decoder))
}

/// An error that names the file and the line.
pub fn refuse_line(path: &Path, line: usize, reason: impl ToString) -> Error {
    let place = PathBuf::from(format!("{}:{line}", name_of(path).display()));
    Error::refused(&place, reason.to_string())
}

/// What messages call the file.
pub fn name_of(path: &Path) -> &Path {
    if path == "-" { Path::new("standard input") } else { path }
}

/// For `map_err`: adds the file and the line to an error in a PGN game.
pub fn blame(path: &Path) -> impl Fn(PgnError) -> Error {
    move |error| refuse_line(path, error.line, error)
}
