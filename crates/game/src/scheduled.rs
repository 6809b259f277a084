//! What defines a game before it is played.

use std::borrow::Cow;

use kriegbench_board::{Color, Ending};
use kriegbench_external::suspension::{MAX_RETRIES, Stopwatch};

use crate::players::Timer;
use crate::{Conditions, EngineConfig, Error, PlayerFactory, Record};

/// How often a game on a clock is played again after a suspension that cost nobody the game. After
/// that it stands, so that a run that is suspended all the time still ends.
const MAX_RETRIES_WITHOUT_FORFEIT: u32 = 3;

/// What is measured during a game, none of which changes it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Measures {
    /// The Brier scores of Kriegspiel players' beliefs.
    pub brier: bool,
    /// Each move's score, depth and time. By default, in games with a clock or an external engine.
    pub annotate: Option<bool>,
    /// The time and the CPU time that each player takes a turn.
    pub timing: bool,
}

/// One game that is yet to be played. Without clocks, its record is a pure function of these fields.
#[derive(Clone, Debug)]
pub struct ScheduledGame<'a> {
    pub conditions: Cow<'a, Conditions>,
    /// The seed from which the opening and both players get their own.
    pub seed: u64,
    /// White's engine and Black's.
    pub engines: [&'a EngineConfig; 2],
    pub measures: Measures,
}

impl<'a> ScheduledGame<'a> {
    /// Plays the game with players from `factory`, and again if a suspension may have changed it.
    ///
    /// # Errors
    /// If a player will not start, or the stop flag is set. A forfeit that comes with the stop flag
    /// is no result, since the same signal may have ended the engine.
    pub fn play(&self, factory: &PlayerFactory<'_>) -> Result<Record, Error> {
        let game_loop = self.conditions.variant.game_loop();
        let is_timed = self.engines.iter().any(|engine| engine.limits.is_timed());
        if !is_timed && self.engines.iter().all(|engine| engine.external().is_none()) {
            return game_loop.play(self, factory);
        }
        // A person is not asked to play a game twice.
        let has_human = self.engines.iter().any(|engine| engine.is_human());
        factory.pool.measure_cpu(self.measures.timing);
        let mut retries = 0;
        loop {
            let stopwatch = Stopwatch::start();
            let mut record = game_loop.play(self, factory)?;
            for (side, times) in Color::ALL.into_iter().zip(&mut record.annotations.measured.times)
            {
                *times = times.with_cpu(factory.pool.take_cpu_time(side));
            }
            let ending = record.outcome.ending;
            let is_disturbed = match ending {
                Ending::Time | Ending::Stall => {
                    retries < MAX_RETRIES && stopwatch.excuses_lateness()
                }
                _ if ending.is_forfeit() => false,
                _ => is_timed && retries < MAX_RETRIES_WITHOUT_FORFEIT && stopwatch.was_suspended(),
            };
            if ending.is_forfeit() {
                factory.check_stop()?;
            }
            if !is_disturbed || has_human {
                return Ok(record);
            }
            retries += 1;
        }
    }

    pub(super) fn engine(&self, side: Color) -> &'a EngineConfig {
        self.engines[side as usize]
    }

    /// Whether the record keeps each move's score, depth and time.
    pub(super) fn is_annotated(&self) -> bool {
        let by_default =
            |engine: &EngineConfig| engine.external().is_some() || engine.limits.is_timed();
        self.measures.annotate.unwrap_or_else(|| self.engines.into_iter().any(by_default))
    }

    pub(super) fn timer<'f>(&self, side: Color, factory: &PlayerFactory<'f>) -> Timer<'f> {
        Timer::new(
            side,
            self.engine(side),
            self.is_annotated(),
            self.measures.timing,
            factory.pool.stop,
        )
    }
}
