//! The journal: one append-only file of checksummed lines, one for each game.
//!
//! Each stretch of play appends its games with pair numbers that never fall, so the file is a few
//! sorted segments. A k-way merge of them gives whole rounds in order, in bounded memory.

pub(crate) mod line;
mod rounds;
mod writer;

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use self::line::Fields;
pub(crate) use self::rounds::{Entry, Round};
pub(crate) use self::writer::Writer;
use crate::{Error, Game};

const BUFFER_BYTES: u64 = 1 << 16;

/// Lines of a journal that fail their checksum. Their games count as not played.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Damage {
    /// The journal.
    pub path: PathBuf,
    /// The numbers of the lines, from 1.
    pub lines: Range<u64>,
}

/// Intact lines in which the pair number never falls.
#[derive(Debug)]
struct Segment {
    bytes: Range<u64>,
    first_pair: u64,
}

/// A journal as it was when it was scanned. What is appended later is not seen.
#[derive(Debug)]
pub(crate) struct Journal {
    path: PathBuf,
    file: File,
    segments: Vec<Segment>,
    pub(crate) damage: Vec<Damage>,
    last_pair: u64,
    /// The bytes that are kept. Anything after them is a record that was cut short.
    whole_bytes: u64,
    /// Whether those bytes lack their last line feed, as an editor may leave them.
    is_unterminated: bool,
}

impl Journal {
    /// Checks every line, and finds the segments.
    pub(crate) fn scan(path: &Path) -> Result<Self, Error> {
        let file = File::open(path).map_err(Error::io("read", path))?;
        let (mut segments, mut damage) = (Vec::<Segment>::new(), Vec::<Damage>::new());
        let mut reader = Section::reader(&file, 0..u64::MAX);
        let (mut text, mut offset, mut last_pair) = (Vec::new(), 0, 0);
        let (mut greatest_pair, mut is_unterminated) = (0, false);
        for number in 1.. {
            text.clear();
            reader.read_until(b'\n', &mut text).map_err(Error::io("read", path))?;
            // Only a write that was cut short is dropped. What holds more than that is damage, and is kept.
            let is_torn =
                || !line::is_intact(&text) && !text.contains(&b'\r') && !text.contains(&0);
            if !text.ends_with(b"\n") && is_torn() {
                break;
            }
            is_unterminated = !text.ends_with(b"\n");
            let bytes = offset..offset + text.len() as u64;
            offset = bytes.end;
            if let Some(Fields { pair, .. }) =
                Fields::read(&text).filter(|_| line::is_intact(&text))
            {
                match segments.last_mut() {
                    Some(last) if last.bytes.end == bytes.start && last_pair <= pair => {
                        last.bytes.end = bytes.end
                    }
                    _ => segments.push(Segment { bytes, first_pair: pair }),
                }
                (last_pair, greatest_pair) = (pair, pair.max(greatest_pair));
            } else if !line::is_filler(&text) {
                match damage.last_mut() {
                    Some(last) if last.lines.end == number => last.lines.end += 1,
                    _ => damage.push(Damage { path: path.to_owned(), lines: number..number + 1 }),
                }
            }
        }
        Ok(Self {
            path: path.to_owned(),
            file,
            segments,
            damage,
            last_pair: greatest_pair,
            whole_bytes: offset,
            is_unterminated,
        })
    }

    /// The whole game behind an entry.
    pub(crate) fn load(&self, entry: &Entry) -> Result<Game, Error> {
        Ok(Fields::read(&self.line(entry)?).ok_or_else(|| self.changed())?.to_game())
    }

    /// Its line, ending in a line feed.
    pub(crate) fn line(&self, entry: &Entry) -> Result<Vec<u8>, Error> {
        let mut text = vec![0; (entry.bytes.end - entry.bytes.start) as usize];
        let mut section = Section { file: &self.file, bytes: entry.bytes.clone() };
        section.read_exact(&mut text).map_err(Error::io("read", &self.path))?;
        text.truncate(line::trimmed(&text).len());
        text.push(b'\n');
        Ok(text)
    }

    fn changed(&self) -> Error {
        Error::refused(&self.path, "the journal was rewritten while it was being read")
    }
}

/// A part of a file. Many share one descriptor, so their number has no limit.
struct Section<'a> {
    file: &'a File,
    bytes: Range<u64>,
}

impl<'a> Section<'a> {
    fn reader(file: &'a File, bytes: Range<u64>) -> BufReader<Self> {
        BufReader::with_capacity(
            (bytes.end - bytes.start).min(BUFFER_BYTES) as usize,
            Self { file, bytes },
        )
    }
}

impl Read for Section<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file.seek(SeekFrom::Start(self.bytes.start))?;
        let read = self.file.take(self.bytes.end - self.bytes.start).read(buffer)?;
        self.bytes.start += read as u64;
        Ok(read)
    }
}
