//! When a search must end. Without a clock, that depends on nothing but its count of nodes.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use kriegbench_board::{Clock, Color, Limits};

use crate::Settings;

/// The nodes between two checks of the clock and the stop flag.
const POLL_NODES: u32 = 256;
/// The moves over which a clock is spread when it has to last the game.
const MOVES_TO_GO: u32 = 25;
/// The most that is kept back from a fixed time a move, for returning the move.
const MOVE_OVERHEAD: Duration = Duration::from_millis(5);

#[derive(Clone, Copy)]
struct TimeLimits {
    /// After this no iteration is begun.
    soft: Duration,
    /// At this the search is cut off.
    hard: Duration,
}

impl TimeLimits {
    /// A move gets an even share of the time left, and three quarters of the increment. It may take
    /// twice that, but never more than half of the clock.
    fn of_clock(clock: Clock) -> Self {
        let moves_to_go = clock.moves_to_go.unwrap_or(MOVES_TO_GO).clamp(1, MOVES_TO_GO);
        let share = clock.left / moves_to_go + clock.increment * 3 / 4;
        Self { soft: share / 2, hard: (share * 2).min(clock.left / 2) }
    }

    fn of_move_time(time: Duration) -> Self {
        let time = time - (time / 8).min(MOVE_OVERHEAD);
        Self { soft: time, hard: time }
    }
}

pub(super) struct Budget<'a> {
    /// Those that are left.
    pub(super) nodes: u32,
    pub(super) depth: u32,
    soft_deadline: Option<Instant>,
    hard_deadline: Option<Instant>,
    stop: Option<&'a AtomicBool>,
}

impl<'a> Budget<'a> {
    /// The tightest of the player's own limits and those that it is given.
    pub(super) fn new(settings: &Settings, limits: &Limits<'a>, side: Color) -> Self {
        let on_clock = limits.clocks[side as usize].map(TimeLimits::of_clock);
        let fixed = limits.move_time.map(TimeLimits::of_move_time);
        let time = on_clock.into_iter().chain(fixed).min_by_key(|time| time.hard);
        Self {
            nodes: limits.nodes.unwrap_or(u64::MAX).min(settings.nodes.into()) as u32,
            depth: settings.depth.into_iter().chain(limits.depth).min().unwrap_or(u32::MAX),
            soft_deadline: time.map(|time| Instant::now() + time.soft),
            hard_deadline: time.map(|time| Instant::now() + time.hard),
            stop: limits.stop,
        }
    }

    /// `None` once the budget is spent.
    #[inline]
    pub(super) fn spend_node(&mut self) -> Option<()> {
        self.nodes = self.nodes.checked_sub(1)?;
        if self.nodes.is_multiple_of(POLL_NODES) && self.must_stop() {
            return None;
        }
        Some(())
    }

    fn must_stop(&self) -> bool {
        self.stop.is_some_and(|stop| stop.load(Ordering::Relaxed))
            || self.hard_deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    pub(super) fn allows_another_iteration(&self) -> bool {
        self.soft_deadline.is_none_or(|deadline| Instant::now() < deadline)
    }
}
