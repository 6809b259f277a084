//! The games that an audit plays outside its journal, each from a seed of its own purpose.

use std::borrow::Cow;

use kriegbench_board::{Color, Ending, Position};
use kriegbench_game::script::Script;
use kriegbench_game::{
    Conditions, EngineConfig, Error, Measures, PlayerFactory, Record, ScheduledGame, seed,
};
use kriegbench_tournament::Config;
use kriegbench_tournament::config::spec;
use kriegbench_tournament::store::folder;

use super::workers::Workers;

pub(super) struct Arena<'a> {
    pub(super) conditions: &'a Conditions,
    pub(super) target: &'a EngineConfig,
    seed: u64,
}

impl<'a> Arena<'a> {
    pub(super) fn new(config: &'a Config, target: usize) -> Self {
        Self {
            conditions: &config.conditions[0],
            target: &config.engines[target],
            seed: config.seed,
        }
    }

    /// The seed of the game with this `number` for some `purpose`. No game of the journal has it.
    pub(super) fn seed(&self, purpose: &str, number: u64) -> u64 {
        seed::hash(&[b"audit", purpose.as_bytes(), &self.seed.to_le_bytes(), &number.to_le_bytes()])
    }

    /// The position after the opening, in which the lines begin.
    pub(super) fn start(&self, seed: u64) -> Result<Position, Error> {
        let (_, start) = self.game(seed, Color::White, self.target, self.target).referee()?;
        Ok(start)
    }

    pub(super) fn game<'e>(
        &self,
        seed: u64,
        side: Color,
        player: &'e EngineConfig,
        opponent: &'e EngineConfig,
    ) -> ScheduledGame<'e>
    where
        'a: 'e,
    {
        ScheduledGame {
            conditions: Cow::Borrowed(self.conditions),
            seed,
            engines: if side == Color::White { [player, opponent] } else { [opponent, player] },
            measures: Measures { annotate: Some(false), ..Measures::default() },
        }
    }

    /// The half points of each of `players` with `side` against the target. All get the seeds of the
    /// same `games`. This is one step of the workers' phase.
    pub(super) fn half_points(
        &self,
        players: &[&EngineConfig],
        side: Color,
        purpose: &str,
        games: std::ops::Range<u64>,
        workers: &Workers<'_>,
    ) -> Result<Vec<u64>, Error> {
        let mut scheduled = Vec::new();
        for player in players {
            let game = |number| self.game(self.seed(purpose, number), side, player, self.target);
            scheduled.extend(games.clone().map(game));
        }
        let points = workers.map(&scheduled, 1.0, |scheduled, factory| {
            Ok(u64::from(play(scheduled, factory)?.outcome.half_points(side)))
        })?;
        let per_player = (games.end - games.start).max(1) as usize;
        Ok(points.chunks(per_player).map(|points| points.iter().sum()).collect())
    }
}

/// Plays a game outside the journal, where no log would keep a crash or a stall. So either is an error.
pub(super) fn play(
    scheduled: &ScheduledGame<'_>,
    factory: &PlayerFactory<'_>,
) -> Result<Record, Error> {
    let record = scheduled.play(factory)?;
    match (record.outcome.ending, record.outcome.winner) {
        (ending @ (Ending::Crash | Ending::Stall), Some(winner)) => Err(Error::Forfeit {
            engine: scheduled.engines[!winner as usize].name.clone(),
            fault: record.fault.clone().unwrap_or(ending.to_string()),
        }),
        _ => Ok(record),
    }
}

/// The built-in player of a spec. A stored audit names one too, and must not name a program.
pub(super) fn built_in(text: &str) -> Result<EngineConfig, Error> {
    let engine = spec::read("audit", text)?;
    if !engine.is_built_in() {
        return Err(Error::refused(folder::FINDINGS.as_ref(), "its `level` is not a built-in one"));
    }
    Ok(engine)
}

/// `engine` with `script` as its only line, for `side`.
pub(super) fn with_line(engine: &EngineConfig, side: Color, script: &Script) -> EngineConfig {
    let mut scripted = without_lines(engine);
    scripted.scripts[side as usize] = Some(script.clone());
    scripted
}

pub(super) fn without_lines(engine: &EngineConfig) -> EngineConfig {
    EngineConfig { scripts: [None, None], ..engine.clone() }
}
