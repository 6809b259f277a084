//! One `go`, from its line to its `bestmove`: `searchmoves`, `infinite` and `ponder`.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use kriegbench_board::Limits;

use super::kriegspiel::KriegspielGame;
use super::open::Served;
use crate::protocol::Go;

const POLL: Duration = Duration::from_millis(2);

/// What the thread that reads tells the thread that searches about one `go`.
#[derive(Default)]
pub(super) struct Control {
    stop: AtomicBool,
    /// Set by `ponderhit`, and by `stop`.
    ponder_end: AtomicBool,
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

pub(super) struct Search<'a> {
    pub(super) go: Go<'a>,
    pub(super) control: &'a Control,
    /// Sends a line at once.
    pub(super) say: &'a dyn Fn(&str),
}

impl Search<'_> {
    /// A player's attempt cannot be taken back, so it does not think while it ponders.
    pub(super) fn kriegspiel(&self, game: &mut KriegspielGame) -> Reply {
        if self.go.is_ponder {
            wait_for(&self.control.ponder_end);
        }
        game.go(&self.limits())
    }

    pub(super) fn open(&self, game: &mut dyn Served, seed: u64) -> Reply {
        let limits = self.limits();
        let is_timed = limits.move_time.is_some() || limits.clocks != [None; 2];
        if !self.go.is_ponder || !is_timed {
            return game.go(seed, &limits, self);
        }

        // The clock starts at `ponderhit`. The second search finds the first one's work in the
        // transposition table.
        let mut untimed = limits;
        untimed.clocks = [None; 2];
        untimed.move_time = None;
        untimed.depth = limits.depth.or(Some(u32::MAX));
        untimed.stop = Some(&self.control.ponder_end);
        let pondered = game.go(seed, &untimed, self);
        wait_for(&self.control.ponder_end);
        if self.control.stop.load(Ordering::SeqCst) {
            return pondered;
        }
        let searched = game.go(seed, &limits, self);
        if searched.depth < pondered.depth { pondered } else { searched }
    }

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

    fn limits(&self) -> Limits<'_> {
        let mut limits = self.go.limits;
        limits.stop = Some(&self.control.stop);
        if self.go.is_infinite {
            limits.clocks = [None; 2];
            limits.depth = Some(u32::MAX);
        }
        limits
    }
}

fn wait_for(flag: &AtomicBool) {
    while !flag.load(Ordering::SeqCst) {
        thread::sleep(POLL);
    }
}
