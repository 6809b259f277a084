//! When a search must end. Without a clock, that depends on nothing but its count of nodes.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use kriegbench_board::{Color, Limits};

use crate::Settings;

/// The nodes between two looks at the clock and the stop flag.
const POLL_NODES: u32 = 256;
/// The moves over which a clock is spread when it has to last the game.
const HORIZON: u32 = 25;

pub(super) struct Budget<'a> {
    nodes: u32,
    pub(super) depth: u32,
    /// After the first no iteration is begun, and at the second the search is cut off.
    deadlines: Option<(Instant, Instant)>,
    stop: Option<&'a AtomicBool>,
}

impl<'a> Budget<'a> {
    /// The tightest of the player's own limits and those that it is given.
    pub(super) fn new(settings: &Settings, limits: &Limits<'a>, side: Color) -> Self {
        let on_clock = limits.clocks[side as usize].map(|clock| {
            let share = clock.left / clock.moves_to_go.unwrap_or(HORIZON).clamp(1, HORIZON)
                + clock.increment * 3 / 4;
            (share / 2, (share * 2).min(clock.left / 2))
        });
        let fixed = limits
            .move_time
            .map(|time| time - (time / 8).min(Duration::from_millis(5)))
            .map(|time| (time, time));
        let times = on_clock.into_iter().chain(fixed).min_by_key(|times| times.1);
        Self {
            nodes: limits
                .nodes
                .map_or(settings.nodes, |nodes| nodes.min(settings.nodes.into()) as u32),
            depth: settings.depth.into_iter().chain(limits.depth).min().unwrap_or(u32::MAX),
            deadlines: times.map(|(soft, hard)| (Instant::now() + soft, Instant::now() + hard)),
            stop: limits.stop,
        }
    }

    pub(super) fn nodes(&self) -> u32 {
        self.nodes
    }

    /// `None` once the budget is spent.
    #[inline]
    pub(super) fn spend_node(&mut self) -> Option<()> {
        self.nodes = self.nodes.checked_sub(1)?;
        let is_over = || {
            self.stop.is_some_and(|stop| stop.load(Ordering::Relaxed))
                || self.deadlines.is_some_and(|(_, hard)| Instant::now() >= hard)
        };
        (!self.nodes.is_multiple_of(POLL_NODES) || !is_over()).then_some(())
    }

    pub(super) fn allows_another_iteration(&self) -> bool {
        self.deadlines.is_none_or(|(soft, _)| Instant::now() < soft)
    }
}
