//! The file of `-pgnout`, which has each game of the match whole and once, however often it resumes.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use kriegbench_game::{Error, Game};
use kriegbench_tournament::Run;
use kriegbench_tournament::store::{Entry, Outputs, folder};
use serde::{Deserialize, Serialize};
use tempfile::TempPath;

use super::scan::{self, Piece};
use crate::out_file::OutFile;

/// The file in the run's folder that holds a [`Start`].
pub(crate) const START_FILE: &str = "pgnout.json";
/// How much of what precedes a match is checked, to tell that the file is still the same one.
const CHECKED_BYTES: u64 = 4096;

pub(crate) struct PgnFile {
    path: PathBuf,
    file: File,
    /// The `GameId` of each game of this match that the file held already.
    known: HashSet<String>,
    /// The CRC-32 of the whole file, if it is kept.
    checksum: Option<crc32fast::Hasher>,
}

/// Where in its file a match began. What comes before is not its own.
#[derive(PartialEq, Serialize, Deserialize)]
struct Start {
    path: String,
    offset: u64,
    checksum: u32,
}

impl Start {
    fn at(path: &Path, offset: u64) -> io::Result<Self> {
        let before = read_range(path, offset.saturating_sub(CHECKED_BYTES)..offset)?;
        let path = path.canonicalize()?.to_string_lossy().into_owned();
        Ok(Self { path, offset, checksum: crc32fast::hash(&before) })
    }

    /// The offset that `run` has stored, if it is one in this very file.
    fn stored_offset(run: &Run, path: &Path) -> Option<u64> {
        let bytes = folder::read(&run.folder.join(START_FILE)).ok()?;
        let stored: Self = serde_json::from_slice(&bytes).ok()?;
        if Self::at(path, stored.offset).ok()? == stored { Some(stored.offset) } else { None }
    }
}

impl PgnFile {
    /// Opens the file for the match of `run`. If that resumes, a game that it left torn is taken out.
    pub(crate) fn open(
        wanted: &OutFile,
        run: &Run,
        render: &dyn Fn(&Entry) -> Result<String, Error>,
    ) -> Result<Self, Error> {
        let path = &wanted.path;
        let refuse = |error| wanted.refuse(&error);
        let file = wanted.create()?;
        let mut opened = Self { path: path.clone(), file, known: HashSet::new(), checksum: None };
        if !path.is_file() {
            // A pipe or a device has no past.
            return Ok(opened);
        }
        let first_game = run.entries().next().transpose()?;
        let resumed_game = first_game.filter(|_| wanted.appends);
        if let Some(game) = &resumed_game {
            opened.known = mend(path, run, &render(game)?).map_err(refuse)?;
        }
        // Mending may have put another file in its place.
        opened.file = OutFile { appends: true, ..wanted.clone() }.create()?;
        let length = opened.end_last_line().map_err(refuse)?;
        if resumed_game.is_none() {
            let start = Start::at(path, length).map_err(refuse)?;
            Outputs::of(&run.folder)
                .write(START_FILE, |out| Ok(serde_json::to_writer(out, &start)?))?;
        }
        Ok(opened)
    }

    /// Makes sure that the next game begins on a line of its own. Gives the file's length.
    fn end_last_line(&mut self) -> io::Result<u64> {
        let length = self.file.metadata()?.len();
        if length == 0 || read_range(&self.path, length - 1..length)? == b"\n" {
            return Ok(length);
        }
        self.file.write_all(b"\n\n")?;
        Ok(length + 2)
    }

    pub(crate) fn keep_checksum(&mut self) -> Result<(), Error> {
        let read = |file| {
            let mut reader = flate2::CrcReader::new(file);
            io::copy(&mut reader, &mut io::sink()).map(|_| reader.crc().sum())
        };
        let before =
            if self.path.is_file() { File::open(&self.path).and_then(read) } else { Ok(0) };
        let before = before.map_err(Error::io("read", &self.path))?;
        self.checksum = Some(crc32fast::Hasher::new_with_initial(before));
        Ok(())
    }

    pub(crate) fn checksum(&self) -> Option<(&Path, u32)> {
        Some((&self.path, self.checksum.clone()?.finalize()))
    }

    pub(crate) fn holds(&self, game: &Game) -> bool {
        !self.known.is_empty() && self.known.contains(&game.pgn_id())
    }

    /// Writes all of a game or, if the disk is full, none of it.
    pub(crate) fn append(&mut self, text: &str) -> Result<(), Error> {
        let before = self.file.metadata();
        let written = self.file.write_all(text.as_bytes());
        if let (Err(_), Ok(before)) = (&written, before) {
            // If this fails too, resuming mends the file.
            let _ = self.file.set_len(before.len());
        }
        if let Some(checksum) = &mut self.checksum {
            checksum.update(text.as_bytes());
        }
        written.map_err(Error::io("write", &self.path))
    }
}

/// Takes the torn games of this match out of the file, and gives the ids of its whole ones.
/// `sample` is one of its games.
fn mend(path: &Path, run: &Run, sample: &str) -> io::Result<HashSet<String>> {
    let start = Start::stored_offset(run, path);
    let mut file = File::open(path)?;
    let length = file.metadata()?.len();
    let offset = file.seek(SeekFrom::Start(start.unwrap_or(0)))?;
    let mut known = HashSet::new();
    let mut torn = Vec::new();
    scan::scan(BufReader::new(file), offset, |piece| {
        if piece.is_whole {
            known.extend(piece.tag("GameId"));
        } else if (start.is_some() || piece.range.end == length) && is_own(piece, run, sample) {
            // Where the match began is unknown, only the last game can be taken for its own.
            torn.push(piece.range.clone());
        }
    })?;
    match &torn[..] {
        [] => {}
        [last] if last.end == length => {
            File::options().write(true).open(path)?.set_len(last.start)?
        }
        _ => cut_out(path, &torn)?,
    }
    Ok(known)
}

/// Whether a torn game is one of this match, as far as it goes.
fn is_own(piece: &Piece, run: &Run, sample: &str) -> bool {
    if let Some(tag) = piece.tag("GameId") {
        let (id, digest) = tag.split_once('/').unwrap_or_default();
        // The journal may have lost the game too, and then the other tags must tell.
        if let Ok(game) = run.game(id) {
            return game.record.digest() == digest;
        }
    }
    // All games of a match begin alike.
    let (shared, _) = sample.split_once("[Date ").unwrap_or_default();
    let head = piece.head.trim_ascii_end();
    let begins_alike = head.starts_with(shared.as_bytes()) || shared.as_bytes().starts_with(head);
    let is_engine = |name: String| run.config().engine_index(&name).is_some();
    begins_alike && ["White", "Black"].iter().all(|side| piece.tag(side).is_none_or(is_engine))
}

/// Replaces the file, in one step, by a copy without the `ranges`, which are in order.
fn cut_out(path: &Path, ranges: &[Range<u64>]) -> io::Result<()> {
    let path = path.canonicalize()?;
    let draft_path = path.with_added_extension(format!("{}.tmp", std::process::id()));
    // It is removed if the copy fails.
    let draft_path = TempPath::try_from_path(draft_path)?;
    let mut source = File::open(&path)?;
    let mut draft = File::create(&draft_path)?;
    draft.set_permissions(source.metadata()?.permissions())?;
    for range in ranges {
        let kept = range.start - source.stream_position()?;
        io::copy(&mut (&source).take(kept), &mut draft)?;
        source.seek(SeekFrom::Start(range.end))?;
    }
    io::copy(&mut source, &mut draft)?;
    draft.sync_all()?;
    // Windows may refuse to replace a file that is open.
    drop(source);
    fs::rename(&draft_path, &path)
}

fn read_range(path: &Path, range: Range<u64>) -> io::Result<Vec<u8>> {
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(range.start))?;
    let mut bytes = vec![0; (range.end - range.start) as usize];
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}
