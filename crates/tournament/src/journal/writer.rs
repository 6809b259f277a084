//! Appending to a journal.

use std::fs::{File, TryLockError};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use super::{BUFFER_BYTES, Journal, line};
use crate::Error;

/// The only writer of a journal. Its lock goes with the process, however that ends.
#[derive(Debug)]
pub(crate) struct Writer {
    path: PathBuf,
    file: BufWriter<File>,
}

impl Writer {
    /// Opens the journal, or makes an empty one. Nothing in it is changed yet.
    pub(crate) fn lock(path: &Path) -> Result<Self, Error> {
        let file = File::options()
            .append(true)
            .create(true)
            .open(path)
            .map_err(Error::io("write", path))?;
        // A file system that has no locks gives the other error, and is used without one.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(Error::refused(path, "another process is playing this run"));
        }
        Ok(Self {
            path: path.to_owned(),
            file: BufWriter::with_capacity(BUFFER_BYTES as usize, file),
        })
    }

    /// Drops a last record that was cut short, so that the next starts a line of its own.
    pub(crate) fn resume(&mut self, scanned: &Journal) -> Result<(), Error> {
        self.file.get_ref().set_len(scanned.whole_bytes).map_err(Error::io("write", &self.path))?;
        match (scanned.whole_bytes, scanned.is_unterminated) {
            (0, _) => self.append(line::HEADER),
            (_, true) => self.append("\n"),
            (_, false) => Ok(()),
        }
    }

    pub(crate) fn append(&mut self, line: impl AsRef<[u8]>) -> Result<(), Error> {
        self.file.write_all(line.as_ref()).map_err(Error::io("write", &self.path))
    }

    /// Hands the games so far to the system, after which killing the process cannot lose them.
    pub(crate) fn flush(&mut self) -> Result<(), Error> {
        self.file.flush().map_err(Error::io("write", &self.path))
    }

    /// A function that waits until all that has been flushed is on the disk.
    pub(crate) fn syncer(&self) -> Result<impl Fn() -> Result<(), Error> + use<>, Error> {
        let (file, path) = (
            self.file.get_ref().try_clone().map_err(Error::io("write", &self.path))?,
            self.path.clone(),
        );
        Ok(move || file.sync_data().map_err(Error::io("write", &path)))
    }

    /// Waits until the games so far are on the disk.
    pub(crate) fn sync(&mut self) -> Result<(), Error> {
        self.flush()?;
        self.file.get_ref().sync_data().map_err(Error::io("write", &self.path))
    }
}
