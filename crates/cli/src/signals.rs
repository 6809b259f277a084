//! Ctrl-C and SIGTERM.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

use crate::exit::{Exit, Failure};

/// How long a command may take to wind up after a signal. It is safe to end it at any moment: the
/// journal is flushed several times a second, and all other files are replaced in one step.
const GRACE: Duration = Duration::from_millis(750);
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
    let code = Exit::Interrupted as i32;
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_shutdown(signal, code, is_signalled.clone())?;
        flag::register(signal, is_signalled.clone())?;
        flag::register(signal, stop.clone())?;
    }
    thread::Builder::new().spawn(move || {
        while !is_signalled.load(Ordering::Relaxed) {
            thread::sleep(POLL_INTERVAL);
        }
        thread::sleep(GRACE);
        low_level::exit(code);
    })?;
    Ok(stop)
}
