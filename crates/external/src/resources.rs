//! The system's limits on open files and processes.

use std::io;

use crate::platform::{is_out_of_files, raise_limits};

/// The idle engines that a thread keeps while it starts another.
pub(crate) const MAX_IDLE: usize = 2;
/// Those and the two of a game are all the processes that a thread has.
const MAX_PROCESSES: usize = MAX_IDLE + 2;

/// What a thread's runtime holds open.
const FILES_PER_THREAD: u64 = 4;
/// An engine's three pipes, one of them twice, and the handle of its process.
const FILES_PER_ENGINE: u64 = 5;
/// For the one engine that is being started, and the files that a run opens as it goes.
const SPARE_FILES: u64 = 16;

/// Checks that `threads` threads can each run as many of `programs` different engines as they will.
///
/// # Errors
/// If the limit on open files is too low and cannot be raised. The message has the remedy.
pub fn reserve(threads: usize, programs: usize) -> io::Result<()> {
    let Some(limit) = raise_limits() else { return Ok(()) };
    let per_thread = FILES_PER_THREAD + FILES_PER_ENGINE * programs.min(MAX_PROCESSES) as u64;
    let open_now = std::fs::read_dir("/dev/fd").map_or(0, Iterator::count) as u64;
    let reserved = open_now + SPARE_FILES;
    let needed = reserved + per_thread * threads as u64;
    if needed <= limit {
        return Ok(());
    }
    let mut message = format!(
        "the engines need {needed} open files, and the system allows {limit}. \
         Raise that limit with `ulimit -n {needed}`"
    );
    if let possible @ 1.. = limit.saturating_sub(reserved) / per_thread {
        message += &format!(", or lower the threads from {threads} to {possible}");
    }
    Err(io::Error::other(message))
}

/// What the system lacks and what to do about it, if that is the cause of `error`.
pub(crate) fn shortage(error: &io::Error) -> Option<String> {
    let (lack, remedy) = match error.kind() {
        io::ErrorKind::WouldBlock => ("processes", "raise `ulimit -u`"),
        io::ErrorKind::OutOfMemory => ("memory", "free some"),
        _ if is_out_of_files(error) => ("open files", "raise `ulimit -n`"),
        _ => return None,
    };
    Some(format!("the system has run out of {lack}: {error}. Use fewer threads, or {remedy}"))
}

#[cfg(all(test, unix))]
mod tests {
    use rustix::io::Errno;

    use super::*;

    #[test]
    fn a_shortage_is_told_from_a_bad_program() {
        for (errno, remedy) in [(Errno::AGAIN, "ulimit -u"), (Errno::MFILE, "ulimit -n")] {
            assert!(shortage(&errno.into()).unwrap().contains(remedy));
        }
        assert_eq!(shortage(&Errno::NOENT.into()), None);
    }
}
