//! Time in which this process did not run, and signals that have not reached it yet. Neither is an
//! engine's fault.
//!
//! A thread notes the time at each tick, so a long gap between two notes is a suspension, whether by
//! Ctrl-Z, a frozen container or a paused machine. `SIGCONT` tells of the shorter ones.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_millis(20);
/// A busy machine may delay a tick by less than this.
const MIN_GAP: Duration = Duration::from_millis(250);
/// A signal to a whole process tree may reach the engines this much earlier or later than us.
const SIGNAL_SPREAD: Duration = Duration::from_millis(750);

/// How often a wait or a game is tried again after suspensions. Without a limit, an engine that
/// hangs would never forfeit under a tool that suspends us all the time.
pub const MAX_RETRIES: u32 = 20;

static CONTINUED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static SUSPENDED_MICROS: AtomicU64 = AtomicU64::new(0);
static HEARTBEAT: LazyLock<Mutex<Heartbeat>> = LazyLock::new(|| Mutex::new(Heartbeat::start()));

struct Heartbeat {
    /// False if the system had no thread to spare. Gaps then mean nothing.
    is_ticking: bool,
    last_seen: Instant,
    last_resumed: Option<Instant>,
}

impl Heartbeat {
    fn start() -> Self {
        let ticker = thread::Builder::new().name("heartbeat".to_owned()).spawn(|| {
            loop {
                thread::sleep(TICK);
                last_resumed();
            }
        });
        CONTINUED.store(false, Ordering::Relaxed);
        Self { is_ticking: ticker.is_ok(), last_seen: Instant::now(), last_resumed: None }
    }
}

/// When the last suspension ended. Each caller looks for a gap itself, since it may be the first
/// thread to run again.
fn last_resumed() -> Option<Instant> {
    let mut heartbeat = HEARTBEAT.lock().unwrap_or_else(PoisonError::into_inner);
    let now = Instant::now();
    let gap = if heartbeat.is_ticking { now - heartbeat.last_seen } else { Duration::ZERO };
    heartbeat.last_seen = now;
    if CONTINUED.swap(false, Ordering::Relaxed) || gap >= MIN_GAP {
        heartbeat.last_resumed = Some(now);
        SUSPENDED_MICROS.fetch_add(gap.as_micros() as u64, Ordering::Relaxed);
    }
    heartbeat.last_resumed
}

/// The flag that a handler of `SIGCONT` should set.
pub fn continued_flag() -> Arc<AtomicBool> {
    CONTINUED.clone()
}

/// Measures the time in which this process ran.
#[derive(Clone, Copy, Debug)]
pub struct Stopwatch {
    started: Instant,
    suspended_micros: u64,
}

impl Stopwatch {
    pub fn start() -> Self {
        LazyLock::force(&HEARTBEAT);
        Self { suspended_micros: SUSPENDED_MICROS.load(Ordering::Relaxed), started: Instant::now() }
    }

    /// The time since the start, less all suspensions.
    pub fn elapsed(&self) -> Duration {
        let elapsed = self.started.elapsed();
        if elapsed < TICK {
            return elapsed;
        }
        last_resumed();
        let suspended = SUSPENDED_MICROS.load(Ordering::Relaxed) - self.suspended_micros;
        elapsed.saturating_sub(Duration::from_micros(suspended))
    }

    pub fn was_suspended(&self) -> bool {
        last_resumed().is_some_and(|resumed| resumed >= self.started)
    }

    /// Whether a suspension may be why a player was late. One that ended just before the start
    /// counts too, since the engines may have been continued after us.
    pub fn excuses_lateness(&self) -> bool {
        // The handler of `SIGCONT` runs on another thread, and may not have had its turn.
        thread::sleep(TICK);
        last_resumed().is_some_and(|resumed| resumed + SIGNAL_SPREAD >= self.started)
    }
}

/// Gives a signal that has ended or suspended an engine the time to reach us too. Returns whether
/// `stop` is set.
pub(crate) fn await_signal(stop: &AtomicBool) -> bool {
    let stopwatch = Stopwatch::start();
    while !stop.load(Ordering::Relaxed) && stopwatch.elapsed() < SIGNAL_SPREAD {
        thread::sleep(TICK);
    }
    stop.load(Ordering::Relaxed)
}
