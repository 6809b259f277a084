//! One player's clock through one game.

use std::mem;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use kriegbench_board::{Clock, Color, Ending, Limits};
use kriegbench_external::platform::thread_cpu_time;
use kriegbench_external::suspension::Stopwatch;

use super::{EngineConfig, SearchLimits};
use crate::TurnTimes;

/// Gives a player its limits, runs its clock and measures its turns. Time in which the
/// process is suspended does not count.
pub(crate) struct Timer<'a> {
    side: Color,
    /// The limits that the config sets.
    configured: SearchLimits,
    /// The limits that the player is given now, with the clocks as they stand.
    current: Limits<'a>,
    /// The periods of the time control that have ended.
    past_periods: usize,
    /// Whether time is measured at all. Reading the clock would cost a tenth of a random attempt.
    is_measuring: bool,
    /// The wait for an external engine ends at the deadline. An answer that it finds was in time,
    /// however late this thread gets to see it.
    enforces_own_deadline: bool,
    /// What the present move has taken, over all its attempts.
    thinking_time: Duration,
    /// What the player has spent on hearing answers since its last move. It is not on its clock.
    listening_time: Duration,
    turn_times: TurnTimes,
    /// What the player has used of this thread, if that is measured.
    cpu_time: Option<Duration>,
}

impl<'a> Timer<'a> {
    /// Time is measured for the limits of `engine`, for annotations and for `timing`. The last also
    /// measures the CPU time of a player that runs in this thread.
    pub(crate) fn new(
        side: Color,
        engine: &EngineConfig,
        is_annotated: bool,
        timing: bool,
        stop: &'a AtomicBool,
    ) -> Self {
        let limits = engine.limits;
        let SearchLimits { nodes, depth, move_time, .. } = limits;
        let mut current = Limits { nodes, depth, move_time, stop: Some(stop), ..Limits::default() };
        // As in fastchess, the first move has its increment too.
        let first_period = limits.time_control.map(|control| control.period(0));
        current.clocks[side as usize] = first_period.map(|period| Clock {
            left: period.time + period.increment,
            increment: period.increment,
            moves_to_go: period.moves,
        });
        Self {
            side,
            configured: limits,
            current,
            past_periods: 0,
            is_measuring: limits.is_timed() || is_annotated || timing,
            enforces_own_deadline: engine.external().is_some(),
            thinking_time: Duration::ZERO,
            listening_time: Duration::ZERO,
            turn_times: TurnTimes::default(),
            cpu_time: (timing && engine.is_built_in()).then_some(Duration::ZERO),
        }
    }

    pub(crate) fn turn_times(&self) -> TurnTimes {
        self.turn_times.with_cpu(self.cpu_time)
    }

    /// Puts the opponent's clock into this player's limits, as perfect-information games do. A
    /// player with no clock is told of none: engines that see only the other clock take their own
    /// to have run out.
    pub(crate) fn show_opponent_clock(&mut self, opponent: &Self) {
        if self.configured.time_control.is_none() {
            return;
        }
        let side = opponent.side as usize;
        self.current.clocks[side] =
            opponent.current.clocks[side].map(|clock| Clock { moves_to_go: None, ..clock });
    }

    /// Runs `search` on the player's clock. An answer that comes too late loses on time.
    #[inline]
    pub(crate) fn think<T>(
        &mut self,
        search: impl FnOnce(&Limits<'_>) -> Result<T, Ending>,
    ) -> Result<T, Ending> {
        if self.is_measuring { self.think_on_clock(search) } else { search(&self.current) }
    }

    #[inline(never)]
    fn think_on_clock<T>(
        &mut self,
        search: impl FnOnce(&Limits<'_>) -> Result<T, Ending>,
    ) -> Result<T, Ending> {
        let time_left = self.own_clock().map(|clock| clock.left);
        let allowed = [time_left, self.configured.move_time].into_iter().flatten().min();
        let deadline = allowed.map(|allowed| allowed + self.configured.margin);
        self.current.deadline = deadline;

        let stopwatch = Stopwatch::start();
        let result = count_cpu(&mut self.cpu_time, || search(&self.current));
        let elapsed = stopwatch.elapsed();

        self.thinking_time += elapsed;
        if let Some(clock) = self.own_clock() {
            clock.left = clock.left.saturating_sub(elapsed);
        }
        let is_late = deadline.is_some_and(|deadline| elapsed > deadline);
        if result.is_ok() && is_late && !self.enforces_own_deadline {
            return Err(Ending::Time);
        }
        result
    }

    /// Runs `hear`, whose time counts for the player's next turn but is not on its clock.
    #[inline(always)]
    pub(crate) fn listen(&mut self, hear: impl FnOnce()) {
        if self.is_measuring {
            let stopwatch = Stopwatch::start();
            count_cpu(&mut self.cpu_time, hear);
            self.listening_time += stopwatch.elapsed();
        } else {
            hear();
        }
    }

    /// Ends the player's turn, and returns the time that it thought.
    #[inline]
    pub(crate) fn complete_move(&mut self) -> Duration {
        if !self.is_measuring {
            return Duration::ZERO;
        }
        self.press_clock();
        let thinking_time = mem::take(&mut self.thinking_time);
        let listening_time = mem::take(&mut self.listening_time);
        self.turn_times.add(TurnTimes::of_one(thinking_time + listening_time));
        thinking_time
    }

    /// Adds the time of the next period if this move ends one, and the next move's increment.
    fn press_clock(&mut self) {
        let Some(control) = self.configured.time_control else { return };
        let Some(clock) = &mut self.current.clocks[self.side as usize] else { return };
        clock.moves_to_go = clock.moves_to_go.map(|moves| moves - 1);
        if clock.moves_to_go == Some(0) {
            self.past_periods += 1;
            let period = control.period(self.past_periods);
            clock.left += period.time;
            clock.increment = period.increment;
            clock.moves_to_go = period.moves;
        }
        clock.left += clock.increment;
    }

    fn own_clock(&mut self) -> Option<&mut Clock> {
        self.current.clocks[self.side as usize].as_mut()
    }
}

/// Adds the CPU time of `work` to `sum`, if there is one.
fn count_cpu<T>(sum: &mut Option<Duration>, work: impl FnOnce() -> T) -> T {
    let before = sum.and_then(|_| thread_cpu_time());
    let result = work();
    *sum = sum.and_then(|sum| Some(sum + thread_cpu_time()?.saturating_sub(before?)));
    result
}
