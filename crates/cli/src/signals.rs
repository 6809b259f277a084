//! Ctrl-C, SIGTERM, SIGHUP and SIGCONT.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{io, thread};

use signal_hook::low_level;

use crate::exit::{Exit, Failure};

/// How long a command may take to wind up after a signal. It is safe to end it at any moment: the
/// journal is flushed several times a second, and all other files are replaced in one step.
const GRACE: Duration = Duration::from_millis(750);
const CODE: i32 = Exit::Interrupted as i32;
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// A flag that a signal sets. The process ends within a second of that whatever it is doing, and at
/// once on a second signal.
pub(crate) fn stop_flag() -> Result<Arc<AtomicBool>, Failure> {
    watch().map_err(|error| {
        Failure::new(Exit::Broke, format_args!("cannot watch for Ctrl-C: {error}"))
    })
}

fn watch() -> io::Result<Arc<AtomicBool>> {
    // Two flags, since a run also sets `stop` when it has seen enough.
    let stop = Arc::new(AtomicBool::new(false));
    let is_signalled = Arc::new(AtomicBool::new(false));
    system::register(&stop, &is_signalled)?;
    thread::Builder::new().spawn(move || {
        while !is_signalled.load(Ordering::Relaxed) {
            thread::sleep(POLL_INTERVAL);
        }
        thread::sleep(GRACE);
        low_level::exit(CODE);
    })?;
    Ok(stop)
}

#[cfg(unix)]
mod system {
    use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGTERM};
    use signal_hook::flag;

    use super::{Arc, AtomicBool, CODE, io};

    pub(super) fn register(
        stop: &Arc<AtomicBool>,
        is_signalled: &Arc<AtomicBool>,
    ) -> io::Result<()> {
        for signal in [SIGINT, SIGTERM] {
            flag::register_conditional_shutdown(signal, CODE, is_signalled.clone())?;
            flag::register(signal, is_signalled.clone())?;
            flag::register(signal, stop.clone())?;
        }
        flag::register(SIGCONT, kriegbench_external::suspension::continued_flag())?;
        // A terminal that closes may send this twice, so a second one does not cut the end short.
        if is_known_to_be_heeded(SIGHUP) {
            flag::register(SIGHUP, is_signalled.clone())?;
            flag::register(SIGHUP, stop.clone())?;
        }
        Ok(())
    }

    /// False if `signal` is ignored, as under `nohup`, or if the system does not tell. A handler
    /// would undo the ignoring.
    fn is_known_to_be_heeded(signal: i32) -> bool {
        let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
        let ignored = mask.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok());
        ignored.is_some_and(|ignored| ignored & (1 << (signal - 1)) == 0)
    }
}

/// The console's own events, since the C library's signals leave out Ctrl-Break.
#[cfg(windows)]
mod system {
    use std::sync::{Mutex, PoisonError};

    use super::{Arc, AtomicBool, CODE, Ordering, io, low_level};

    /// A process has one handler, which sets all of these.
    static FLAGS: Mutex<Vec<Arc<AtomicBool>>> = Mutex::new(Vec::new());

    pub(super) fn register(
        stop: &Arc<AtomicBool>,
        is_signalled: &Arc<AtomicBool>,
    ) -> io::Result<()> {
        let mut flags = FLAGS.lock().unwrap_or_else(PoisonError::into_inner);
        if flags.is_empty() {
            let mut is_second = false;
            let handler = move || {
                if std::mem::replace(&mut is_second, true) {
                    low_level::exit(CODE);
                }
                for flag in FLAGS.lock().unwrap_or_else(PoisonError::into_inner).iter() {
                    flag.store(true, Ordering::Relaxed);
                }
            };
            ctrlc::set_handler(handler).map_err(io::Error::other)?;
        }
        flags.extend([stop.clone(), is_signalled.clone()]);
        Ok(())
    }
}
