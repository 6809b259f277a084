//! Progress of work that plays no tournament. It shows by itself once the work has taken a second.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use kriegbench_experiments::Update;
use kriegbench_report::numbers::duration;

use crate::meter::Meter;

const SILENCE: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(200);

#[derive(Default)]
pub(crate) struct Progress {
    /// The games that are done, and their total, which is 0 until the work tells one.
    counts: Arc<[AtomicU64; 2]>,
    /// The thread leaves when its sender is dropped.
    ticker: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Progress {
    /// `doing` names the work for as long as that has no count.
    pub(crate) fn start(doing: &'static str) -> Self {
        let counts = Arc::<[AtomicU64; 2]>::default();
        let (sender, ended) = mpsc::channel();
        let shared = counts.clone();
        let tick = move || {
            let (mut meter, started) = (Meter::new(0, 0, None), Instant::now());
            let (mut wait, mut known_total) = (SILENCE, 0);
            while ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                wait = TICK;
                let [done, total] = shared.each_ref().map(|count| count.load(Ordering::Relaxed));
                if total != known_total {
                    // What came before says nothing of the pace of these games.
                    (meter, known_total) = (Meter::new(done, 0, None), total);
                }
                let so_far =
                    format!("{doing}: {} so far", duration(started.elapsed().as_secs_f64()));
                meter.show(match total {
                    0 => Update::Note(&so_far),
                    _ => Update::Games { done, total, score: "" },
                });
            }
        };
        // The work matters more than its progress, so it goes on where there is no thread to spare.
        let ticker = thread::Builder::new().spawn(tick).ok().map(|thread| (sender, thread));
        Self { counts, ticker }
    }

    /// For work that prints as it goes. On a terminal, that is its progress.
    pub(crate) fn beside_output(doing: &'static str) -> Self {
        if io::stdout().is_terminal() { Self::default() } else { Self::start(doing) }
    }

    pub(crate) fn during<T>(doing: &'static str, work: impl FnOnce() -> T) -> T {
        let _progress = Self::start(doing);
        work()
    }

    pub(crate) fn count(&self, done: u64, total: u64) {
        self.counts[0].store(done, Ordering::Relaxed);
        self.counts[1].store(total, Ordering::Relaxed);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.ticker.take() {
            drop(sender);
            let _ = thread.join();
        }
    }
}
