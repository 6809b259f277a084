//! The files of a run's folder.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::error::Error;

pub(crate) const MANIFEST: &str = "manifest.json";
pub(crate) const JOURNAL: &str = "journal.tsv";
pub(crate) const FAULTS: &str = "faults";
pub(crate) const SUMMARY: &str = "summary.md";
/// The files that can be made again from the journal.
pub(crate) const DERIVED: &[&str] =
    &["standings.csv", "pairings.csv", "report.json", "report.html", SUMMARY, "levels.toml"];

const BUFFER_BYTES: usize = 1 << 16;

/// Replaces a file in one step, so that a reader or a crash finds the old one or the new, whole.
pub(crate) fn replace(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Error> {
    let draft = path.with_added_extension("tmp");
    let write_draft = || {
        let mut file = BufWriter::with_capacity(BUFFER_BYTES, File::create(&draft)?);
        write(&mut file)?;
        file.flush()?;
        file.get_ref().sync_data()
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
