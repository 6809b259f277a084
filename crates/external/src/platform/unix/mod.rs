//! Linux, macOS and the BSDs.

mod guardian;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "bsd.rs")]
mod kernel;
mod shortcut;

use std::io;
use std::time::Duration;

use rustix::io::Errno;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::process::{ChildStdout, Command};

pub(crate) use self::guardian::Group;
pub use self::kernel::{available_cpus, pin_thread};
pub(crate) use self::shortcut::Shortcut;

/// Keeps Ctrl-C from reaching the engine, where it would look like a crash.
pub(crate) fn detach(command: &mut Command) {
    command.process_group(0);
}

/// Reads what is in the pipe now, whether or not the runtime has heard of it, and no more.
pub(crate) async fn read_pending(output: &mut ChildStdout, inbox: &mut Vec<u8>) {
    let pending = rustix::io::ioctl_fionread(&*output).unwrap_or(0);
    let start = inbox.len();
    inbox.resize(start + pending as usize, 0);
    let length = rustix::io::read(&*output, &mut inbox[start..]).unwrap_or(0);
    inbox.truncate(start + length);
}

pub fn thread_cpu_time() -> Option<Duration> {
    nix::time::ClockId::CLOCK_THREAD_CPUTIME_ID.now().ok().map(Duration::from)
}

/// Raises the soft limits on processes and open files, and returns the latter if there is one.
pub(crate) fn raise_limits() -> Option<u64> {
    /// Engines inherit the limit, and some programs close every descriptor below it, so it is not
    /// raised without bound. macOS may refuse more than the second value.
    const WANTED_FILES: [u64; 2] = [65_536, 10_240];

    // A limit that cannot be raised may still be enough.
    let processes = getrlimit(Resource::Nproc);
    let _ = setrlimit(Resource::Nproc, Rlimit { current: processes.maximum, ..processes });
    let files = getrlimit(Resource::Nofile);
    let current = files.current?;
    for wanted in WANTED_FILES {
        let raised = wanted.min(files.maximum.unwrap_or(u64::MAX));
        if raised > current
            && setrlimit(Resource::Nofile, Rlimit { current: Some(raised), ..files }).is_ok()
        {
            return Some(raised);
        }
    }
    Some(current)
}

pub(crate) fn is_out_of_files(error: &io::Error) -> bool {
    matches!(Errno::from_io_error(error), Some(Errno::MFILE | Errno::NFILE))
}
