//! The files of a run's folder.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use crate::Error;

pub(crate) const MANIFEST: &str = "manifest.json";
pub(crate) const JOURNAL: &str = "journal.tsv";
pub(crate) const FAULTS: &str = "faults";

/// Replaces a file in one step, so that a reader or a crash finds the old one or the new, whole.
pub(crate) fn replace(path: &Path, contents: &[u8]) -> Result<(), Error> {
    replace_with(path, |out| out.write_all(contents))
}

/// The same for contents that `write` streams.
pub(crate) fn replace_with(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Error> {
    let draft = path.with_added_extension("tmp");
    let written = write_synced(&draft, write).and_then(|()| fs::rename(&draft, path));
    if written.is_err() {
        // The first error is the one to report.
        let _ = fs::remove_file(&draft);
    }
    written.map_err(Error::io("write", path))
}

fn write_synced(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut out = BufWriter::new(File::create(path)?);
    write(&mut out)?;
    out.into_inner()?.sync_data()
}
