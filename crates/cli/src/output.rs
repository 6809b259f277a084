//! Standard output for commands that have more to do than to print.

use std::io::{self, Write};

/// A writer that never fails, so that a command goes on to its own end and its own exit code when
/// the output is closed or full. It drops all that comes after an error, and keeps that error.
pub(crate) struct DeferredErrors<W> {
    inner: W,
    error: Option<io::Error>,
}

impl<W: Write> DeferredErrors<W> {
    pub(crate) fn new(inner: W) -> Self {
        Self { inner, error: None }
    }

    /// Flushes, and gives the first error.
    pub(crate) fn finish(mut self) -> io::Result<()> {
        match self.error {
            Some(error) => Err(error),
            None => self.inner.flush(),
        }
    }
}

impl<W: Write> Write for DeferredErrors<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.error.is_none() {
            self.error = self.inner.write_all(bytes).err();
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        if self.error.is_none() {
            self.error = self.inner.flush().err();
        }
        Ok(())
    }
}
