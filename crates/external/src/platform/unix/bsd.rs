//! macOS and the BSDs, where CPUs are not pinned and an engine's CPU time is not measured.

use std::io;
use std::time::Duration;

/// `None`, since no thread can be pinned.
pub fn available_cpus() -> Option<Vec<usize>> {
    None
}

pub(super) fn is_pinned() -> bool {
    false
}

/// Does not pin this thread.
pub fn pin_thread(_cpus: &[usize]) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub(super) struct GroupClock;

impl GroupClock {
    pub(super) fn of(_leader: u32) -> Self {
        Self
    }

    pub(super) fn read(&self) -> Option<Duration> {
        None
    }
}
