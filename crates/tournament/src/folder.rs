//! The files of a run's folder.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use crate::Error;

pub(crate) const MANIFEST: &str = "manifest.json";
pub(crate) const JOURNAL: &str = "journal.tsv";
pub(crate) const FAULTS: &str = "faults";

/// Replaces a file in one step, so that a reader or a crash finds the old one or the new, whole.
pub(crate) fn replace(path: &Path, contents: &[u8]) -> Result<(), Error> {
    let draft = path.with_added_extension("tmp");
    let written = File::create(&draft)
        .and_then(|mut file| file.write_all(contents).and_then(|()| file.sync_data()))
        .and_then(|()| fs::rename(&draft, path));
    if written.is_err() {
        // The first error is the one to report.
        let _ = fs::remove_file(&draft);
    }
    written.map_err(Error::io("write", path))
}
