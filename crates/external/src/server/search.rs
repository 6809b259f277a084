//! One `go`, from its line to its `bestmove`: `searchmoves`, `infinite` and `ponder`.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use kriegbench_board::Limits;

use crate::protocol::Go;

const POLL: Duration = Duration::from_millis(2);

/// What the thread that reads tells the thread that searches about one `go`.
#[derive(Default)]
pub(super) struct Control {
    pub(super) stop: AtomicBool,
    /// Set by `ponderhit`, and by `stop`.
    pub(super) ponder_end: AtomicBool,
}

impl Control {
    pub(super) fn stop(&self) {
        self.stop.store(true, Ordering::SeqCst);
        self.end_pondering();
    }

    pub(super) fn end_pondering(&self) {
        self.ponder_end.store(true, Ordering::SeqCst);
    }
}

/// The answer to a `go`.
pub(super) struct Reply {
    /// The `info` line that goes before `bestmove`.
    pub(super) info: Option<String>,
    pub(super) best_move: String,
    pub(super) depth: Option<u32>,
}

impl Reply {
    pub(super) fn no_move() -> Self {
        Self { info: None, best_move: "0000".to_owned(), depth: None }
    }
}

pub(super) struct ServedSearch<'a> {
    pub(super) go: Go<'a>,
    pub(super) control: &'a Control,
    /// Sends a line at once.
    pub(super) say: &'a dyn Fn(&str),
}

impl ServedSearch<'_> {
    /// The last lines of the search, once UCI allows them.
    pub(super) fn conclude(&self, mut reply: Reply) -> String {
        if self.go.is_open_ended()
            && let Some(info) = reply.info.take()
        {
            (self.say)(&info);
        }
        if self.go.is_infinite {
            wait_for(&self.control.stop);
        } else if self.go.is_ponder {
            wait_for(&self.control.ponder_end);
        }
        match reply.info {
            Some(info) => format!("{info}\nbestmove {}", reply.best_move),
            None => format!("bestmove {}", reply.best_move),
        }
    }

    pub(super) fn limits(&self) -> Limits<'_> {
        let mut limits = self.go.limits;
        limits.stop = Some(&self.control.stop);
        if self.go.is_infinite {
            limits.clocks = [None; 2];
            limits.depth = Some(u32::MAX);
        }
        limits
    }
}

pub(super) fn wait_for(flag: &AtomicBool) {
    while !flag.load(Ordering::SeqCst) {
        thread::sleep(POLL);
    }
}
