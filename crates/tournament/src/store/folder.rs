//! The files of a run's folder.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use kriegbench_game::Error;
use kriegbench_notation::text;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::TempPath;

pub const MANIFEST: &str = "manifest.json";
pub const JOURNAL: &str = "journal.tsv";
/// What an experiment has found in games that the journal does not keep.
pub const FINDINGS: &str = "audit.json";
pub(crate) const FAULTS: &str = "faults";
/// The digests of the outputs that kriegbench wrote.
pub(super) const WRITTEN: &str = "written.json";
pub const SUMMARY: &str = "summary.md";
pub(crate) const REPORTS: [&str; 4] =
    ["standings.csv", "pairings.csv", "report.json", "report.html"];

pub(super) const BUFFER_BYTES: usize = 1 << 16;

/// A process cannot end while it waits for the disk, so no wait is for more than this.
const MAX_UNSYNCED_BYTES: usize = 16 << 20;

/// The most that a file may have which is read whole.
const MAX_READ_BYTES: u64 = 128 << 20;

pub fn holds_run(folder: &Path) -> bool {
    folder.join(MANIFEST).is_file() && folder.join(JOURNAL).is_file()
}

/// Opens a file of a run. In one from elsewhere it may be a link to a pipe or a device, with no end.
pub(super) fn open(path: &Path) -> io::Result<File> {
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::new(ErrorKind::InvalidData, "it is not a plain file"));
    }
    File::open(path)
}

/// Reads a file of a run other than its journal.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut file = open(path)?;
    if file.metadata()?.len() > MAX_READ_BYTES {
        return Err(io::Error::new(ErrorKind::InvalidData, "it is past the limit of 128 MiB"));
    }
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The text of a file of a run, if that is there. `denial` says what the file is not, if it is bad.
pub fn read_text(path: &Path, denial: &str) -> Result<Option<String>, Error> {
    let bytes = match read(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(None);
        }
        read => read.map_err(Error::io("read", path))?,
    };
    text::decode(&bytes)
        .map(Some)
        .map_err(|error| Error::refused(path, format!("{denial}: {error}")))
}

/// What a JSON file of a run holds, unless there is no such file.
pub fn read_json<T: DeserializeOwned>(path: &Path, denial: &str) -> Result<Option<T>, Error> {
    let Some(text) = read_text(path, denial)? else { return Ok(None) };
    serde_json::from_str(&text).map_err(|error| Error::refused(path, format!("{denial}: {error}")))
}

pub fn write_json(path: &Path, value: &impl Serialize) -> Result<(), Error> {
    replace(path, |file| {
        serde_json::to_writer_pretty(&mut *file, value)?;
        writeln!(file)
    })
}

/// A file that goes to the disk in pieces as it is written.
#[derive(Debug)]
pub(super) struct SyncedFile {
    pub(super) file: File,
    unsynced_bytes: usize,
}

impl SyncedFile {
    pub(super) fn buffered(file: File) -> BufWriter<Self> {
        BufWriter::with_capacity(BUFFER_BYTES, Self { file, unsynced_bytes: 0 })
    }

    /// Waits until all that has been written is on the disk.
    pub(super) fn sync(&mut self) -> io::Result<()> {
        self.unsynced_bytes = 0;
        self.file.sync_data()
    }
}

impl Write for SyncedFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.unsynced_bytes >= MAX_UNSYNCED_BYTES {
            self.sync()?;
        }
        let written = self.file.write(bytes)?;
        self.unsynced_bytes += written;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// The next contents of a file, on the disk beside it. If it is dropped, it is removed.
pub(super) struct Draft<'a> {
    pub(super) path: TempPath,
    target: &'a Path,
}

impl<'a> Draft<'a> {
    pub(super) fn write(
        target: &'a Path,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<Self, Error> {
        let fill = || {
            let path = TempPath::try_from_path(target.with_added_extension("kriegbench-tmp"))?;
            // What is there is from a kill, or is a link that must not be written through.
            let _ = fs::remove_file(&path);
            let mut file = SyncedFile::buffered(File::create_new(&path)?);
            write(&mut file)?;
            file.flush()?;
            file.get_mut().sync()?;
            Ok(Self { path, target })
        };
        fill().map_err(Error::io("write", target))
    }

    pub(super) fn commit(self) -> Result<(), Error> {
        fs::rename(&self.path, self.target).map_err(Error::io("write", self.target))
    }
}

/// Replaces a file in one step, so that a reader or a crash finds the old one or the new, whole.
pub fn replace(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Error> {
    Draft::write(path, write)?.commit()
}

/// `stem` with each number from 1 on.
pub fn numbered(stem: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let stem = stem.to_owned();
    (1..).map(move |number: u64| {
        let mut name = stem.as_os_str().to_owned();
        name.push(format!("-{number}"));
        PathBuf::from(name)
    })
}

/// Makes the first of [`numbered`] that is not there yet. No two processes get the same.
pub fn create_numbered(stem: &Path) -> Result<PathBuf, Error> {
    if let Some(parent) = stem.parent() {
        fs::create_dir_all(parent).map_err(Error::io("create the folder", parent))?;
    }
    for folder in numbered(stem) {
        match fs::create_dir(&folder) {
            Ok(()) => return Ok(folder),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            Err(error) => return Err(Error::io("create the folder", &folder)(error)),
        }
    }
    Err(Error::refused(stem, "every numbered folder is taken"))
}

/// The folder that [`create_numbered`] would make now.
pub fn next_numbered(stem: &Path) -> PathBuf {
    numbered(stem).find(|folder| !folder.exists()).unwrap_or_default()
}
