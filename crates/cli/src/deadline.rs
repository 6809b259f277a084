//! The limit of `--time`.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use crate::exit::{Exit, Failure};

/// What is kept for ending the engines and writing the reports: a fixed time, and a share up to a limit.
const LEAST_RESERVE: Duration = Duration::from_millis(400);
const RESERVE_SHARE: f64 = 0.03;
const MOST_RESERVE: Duration = Duration::from_secs(60);
/// A report replays up to 2,000 games, and a short run has fewer.
const REPLAY_SHARE: f64 = 0.15;
const LONGEST_REPLAY: Duration = Duration::from_millis(600);
/// The share of the time for which games are timed, up to a limit. A dry run has nothing else to do.
const PILOT_SHARE: f64 = 0.1;
const DRY_PILOT_SHARE: f64 = 0.3;
const LONGEST_PILOT: Duration = Duration::from_secs(20);

#[derive(Clone, Copy)]
pub(crate) struct Deadline {
    /// What the whole command may take.
    pub(crate) time: Duration,
    /// When its games must end.
    pub(crate) end: Instant,
}

impl Deadline {
    /// Sets `stop` soon enough for a command that has `started` to end within `time`.
    pub(crate) fn start(
        started: Instant,
        time: Duration,
        stop: &Arc<AtomicBool>,
    ) -> Result<Self, Failure> {
        let replay = time.mul_f64(REPLAY_SHARE).min(LONGEST_REPLAY);
        let reserve = (LEAST_RESERVE + replay + time.mul_f64(RESERVE_SHARE)).min(MOST_RESERVE);
        let (deadline, stop) =
            (Self { time, end: started + time.saturating_sub(reserve) }, stop.clone());
        let alarm = thread::Builder::new().spawn(move || {
            thread::sleep(deadline.left());
            stop.store(true, Ordering::Relaxed);
        });
        alarm.map_err(|error| {
            Failure::new(Exit::Broke, format_args!("cannot keep the time: {error}"))
        })?;
        Ok(deadline)
    }

    pub(crate) fn left(&self) -> Duration {
        self.end.saturating_duration_since(Instant::now())
    }

    pub(crate) fn has_passed(&self) -> bool {
        self.left().is_zero()
    }

    /// For how long a few games are timed.
    pub(crate) fn pilot_time(&self, is_dry_run: bool) -> Duration {
        self.time.mul_f64(if is_dry_run { DRY_PILOT_SHARE } else { PILOT_SHARE }).min(LONGEST_PILOT)
    }
}
