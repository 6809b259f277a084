//! One player's limits and clock.

use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use kriegbench_board::{Clock, Color, Ending, Limits};

use super::{SearchLimits, TurnTimes};

pub(super) struct Timekeeper<'a> {
    side: Color,
    pace: SearchLimits,
    limits: Limits<'a>,
    /// Whether time is measured at all. Reading the clock would cost a tenth of a random attempt.
    is_measuring: bool,
    /// What the present move has taken, over all its attempts.
    spent: Duration,
    /// What the player has spent on listening since its last move, which is not on its clock.
    listened: Duration,
    pub(super) times: TurnTimes,
}

impl<'a> Timekeeper<'a> {
    pub(super) fn new(
        side: Color,
        pace: SearchLimits,
        is_measuring: bool,
        stop: &'a AtomicBool,
    ) -> Self {
        let mut limits = Limits::default();
        (limits.nodes, limits.depth, limits.move_time, limits.stop) =
            (pace.nodes, pace.depth, pace.move_time, Some(stop));
        // As in fastchess, the first move has its increment too.
        limits.clocks[side as usize] = pace.time_control.map(|control| Clock {
            left: control.time + control.increment,
            increment: control.increment,
            moves_to_go: control.moves,
        });
        Self {
            side,
            pace,
            limits,
            is_measuring: is_measuring || pace.is_timed(),
            spent: Duration::ZERO,
            listened: Duration::ZERO,
            times: TurnTimes::default(),
        }
    }

    fn clock(&mut self) -> &mut Option<Clock> {
        &mut self.limits.clocks[self.side as usize]
    }

    /// Shows this player the clock of `other`, as open games do.
    pub(super) fn look_at(&mut self, other: &Self) {
        let clock = other.limits.clocks[other.side as usize];
        self.limits.clocks[other.side as usize] =
            clock.map(|clock| Clock { moves_to_go: None, ..clock });
    }

    /// Lets the player `think` on its clock. An answer that comes too late does not count.
    #[inline]
    pub(super) fn time<T>(
        &mut self,
        think: impl FnOnce(&Limits<'_>) -> Result<T, Ending>,
    ) -> Result<T, Ending> {
        if !self.is_measuring {
            return think(&self.limits);
        }
        let allowed =
            self.clock().map(|clock| clock.left).into_iter().chain(self.pace.move_time).min();
        self.limits.deadline = allowed.map(|allowed| allowed + self.pace.margin);
        let started = Instant::now();
        let thought = think(&self.limits);
        let elapsed = started.elapsed();
        self.spent += elapsed;
        if let Some(clock) = self.clock() {
            clock.left = clock.left.saturating_sub(elapsed);
        }
        let is_late = self.limits.deadline.is_some_and(|deadline| elapsed > deadline);
        thought.and_then(|thought| if is_late { Err(Ending::Time) } else { Ok(thought) })
    }

    #[inline]
    pub(super) fn listen(&mut self, hear: impl FnOnce()) {
        let started = self.is_measuring.then(Instant::now);
        hear();
        if let Some(started) = started {
            self.listened += started.elapsed();
        }
    }

    /// Adds the increment, and gives the time that the move took.
    #[inline]
    pub(super) fn complete_move(&mut self) -> Duration {
        if let (Some(control), Some(clock)) = (self.pace.time_control, self.clock()) {
            clock.left += control.increment;
            clock.moves_to_go = clock.moves_to_go.map(|moves| moves - 1);
            if clock.moves_to_go == Some(0) {
                (clock.left, clock.moves_to_go) = (clock.left + control.time, control.moves);
            }
        }
        if self.is_measuring {
            self.times.add(TurnTimes::of_one(self.spent + std::mem::take(&mut self.listened)));
        }
        std::mem::take(&mut self.spent)
    }
}
