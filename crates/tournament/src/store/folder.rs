//! The files of a run's folder.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::error::Error;

pub(crate) const MANIFEST: &str = "manifest.json";
pub(crate) const JOURNAL: &str = "journal.tsv";
pub(crate) const FAULTS: &str = "faults";
/// The files that can be made again from the journal.
pub(crate) const DERIVED: &[&str] =
    &["standings.csv", "pairings.csv", "report.json", "report.html", "summary.md", "levels.toml"];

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

/// `stem` with the first number that no folder has yet.
pub(crate) fn first_unused(stem: &Path) -> PathBuf {
    let mut numbered = (1..).map(|number| PathBuf::from(format!("{}-{number}", stem.display())));
    numbered.find(|folder| !folder.exists()).unwrap_or_default()
}
