//! The files of a run's folder.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::error::Error;

pub(crate) const MANIFEST: &str = "manifest.json";
pub(crate) const JOURNAL: &str = "journal.tsv";
pub(crate) const FINDINGS: &str = "audit.json";
pub(crate) const FAULTS: &str = "faults";
pub(crate) const SUMMARY: &str = "summary.md";
/// The files that can be made again from the journal.
pub(crate) const DERIVED: &[&str] = &[
    "standings.csv",
    "pairings.csv",
    "report.json",
    "report.html",
    SUMMARY,
    "levels.toml",
    "tuned.toml",
];

const BUFFER_BYTES: usize = 1 << 16;

/// A process cannot end while it waits for the disk, so no wait is for more than this.
const MAX_UNSYNCED_BYTES: usize = 16 << 20;

/// A file that goes to the disk in pieces as it is written.
#[derive(Debug)]
pub(super) struct SyncedFile {
    pub(super) file: File,
    unsynced_bytes: usize,
}

impl SyncedFile {
    pub(super) fn new(file: File) -> Self {
        Self { file, unsynced_bytes: 0 }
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

/// Replaces a file in one step, so that a reader or a crash finds the old one or the new, whole.
pub(crate) fn replace(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Error> {
    let draft = path.with_added_extension("tmp");
    let write_draft = || {
        let mut file =
            BufWriter::with_capacity(BUFFER_BYTES, SyncedFile::new(File::create(&draft)?));
        write(&mut file)?;
        file.flush()?;
        file.get_mut().sync()
    };
    let written = write_draft().and_then(|()| fs::rename(&draft, path));
    if written.is_err() {
        // The first error is the one to report.
        let _ = fs::remove_file(&draft);
    }
    written.map_err(Error::io("write", path))
}

/// `stem` with each number from 1 on.
pub(crate) fn numbered(stem: &Path) -> impl Iterator<Item = PathBuf> {
    (1..).map(|number: u64| {
        let mut name = stem.as_os_str().to_owned();
        name.push(format!("-{number}"));
        PathBuf::from(name)
    })
}

/// Makes the first of [`numbered`] that is not there yet. No two processes get the same.
pub(crate) fn create_numbered(stem: &Path) -> Result<PathBuf, Error> {
    if let Some(parent) = stem.parent() {
        fs::create_dir_all(parent).map_err(Error::io("create the folder", parent))?;
    }
    for folder in numbered(stem) {
        match fs::create_dir(&folder) {
            Ok(()) => return Ok(folder),
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            Err(error) => return Err(Error::io("create the folder", &folder)(error)),
        }
    }
    Err(Error::refused(stem, "every numbered folder is taken"))
}
