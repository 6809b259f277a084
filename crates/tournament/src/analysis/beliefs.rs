//! What the players of a stored game believed. It is not stored: they hear the game again.

use std::sync::atomic::AtomicBool;

use kriegbench_board::Color;
use kriegbench_game::{Barrier, EngineConfig, Error, Game, PlayerFactory, PlayerKind, Step};
use kriegbench_notation::Notation;
use kriegbench_referee::Belief;

use super::selection::Selection;
use crate::config::engine;
use crate::store::Run;

/// What a report may spend on one player's beliefs, in particles times the steps of the game.
const PARTICLE_STEPS_PER_PLAYER: usize = 300_000;

/// Why stored games cannot be played again.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ReplayBlocker {
    /// This build lacks the revision of the built-in engine that played.
    Revision,
    /// The external engine of this name is not the same, in this way.
    Changed(String, String),
    /// The external engine of this name cannot be asked, for this reason.
    Program(String, String),
    /// The engine of this name played on a clock.
    Clock(String),
    /// A person or another program's own player played under this name.
    Guest(String),
    /// A crash, a stall or a flag ended the game.
    Accident,
    /// The journal is damaged, and games are missing.
    Damage,
    /// The game was imported, and neither player is a known engine.
    Imported,
    /// The game was imported without its seed, and the engine plays it otherwise.
    NoSeed,
}

/// One player's beliefs through a game.
#[derive(Clone, Debug, Default)]
pub struct Beliefs {
    /// Its belief after no step, after one, and so on. It ends early where no more is known.
    pub after: Vec<Option<Belief>>,
    /// Why there are none, or why they end early.
    pub blocker: Option<ReplayBlocker>,
    /// Whether it gives its belief only with an attempt, so that the others are stale.
    pub is_told_on_turn_only: bool,
}

/// A game with all that a viewer shows of it.
#[derive(Clone, Debug)]
pub struct ReplayedGame {
    pub game: Game,
    pub steps: Vec<Step>,
    pub beliefs: [Beliefs; 2],
}

/// Why `engine` would not play its games of `run` again.
pub fn blocker(run: &Run, engine: &EngineConfig) -> Option<ReplayBlocker> {
    let name = engine.name.clone();
    let revisions = [Some(run.harness().engine_revision), engine::revision_of(engine)];
    match &engine.player {
        PlayerKind::Custom(slot) if slot.player.is_none() => Some(ReplayBlocker::Guest(name)),
        // A player on a clock is still asked for its beliefs, so it must be one that may start.
        _ if engine.limits.is_timed()
            && engine.external().is_none_or(|own| own.launch().is_ok()) =>
        {
            Some(ReplayBlocker::Clock(name))
        }
        PlayerKind::Builtin(_)
            if !revisions.into_iter().flatten().all(engine::is_known_revision) =>
        {
            Some(ReplayBlocker::Revision)
        }
        PlayerKind::External(external) => {
            let reason = external.launch().err()?;
            Some(match external.barrier {
                Some(Barrier::Changed(_)) => ReplayBlocker::Changed(name, reason),
                _ => ReplayBlocker::Program(name, reason),
            })
        }
        PlayerKind::Builtin(_) | PlayerKind::Custom(_) | PlayerKind::Driver => None,
    }
}

/// White's beliefs and Black's. With `max_particles`, only built-in players within that are asked.
pub fn beliefs(
    run: &Run,
    game: &Game,
    steps: &[Step],
    max_particles: Option<u32>,
    stop: &AtomicBool,
) -> Result<[Beliefs; 2], Error> {
    beliefs_from(run, game, steps, max_particles, &PlayerFactory::new(stop, None))
}

/// Shows each Kriegspiel game of `selection` to `visit`. External engines are started once.
pub fn for_each_game<E: From<Error>>(
    selection: &Selection<'_>,
    stop: &AtomicBool,
    mut visit: impl FnMut(&ReplayedGame) -> Result<(), E>,
) -> Result<(), E> {
    let factory = PlayerFactory::new(stop, None);
    let run = selection.run;
    for game in selection.games()? {
        let game = game?;
        if !game.record.variant.has_perfect_info() {
            let steps = run.steps(&game, Notation::Uci)?;
            let beliefs = beliefs_from(run, &game, &steps, None, &factory)?;
            visit(&ReplayedGame { game, steps, beliefs })?;
        }
    }
    Ok(())
}

fn beliefs_from(
    run: &Run,
    game: &Game,
    steps: &[Step],
    max_particles: Option<u32>,
    factory: &PlayerFactory<'_>,
) -> Result<[Beliefs; 2], Error> {
    let scheduled = run.scheduled(game)?;
    let mut found = [Beliefs::default(), Beliefs::default()];
    if game.record.variant.has_perfect_info() {
        return Ok(found);
    }
    for (side, beliefs) in Color::ALL.into_iter().zip(&mut found) {
        let engine = scheduled.engines[side as usize];
        if engine.is_driver() {
            beliefs.after = vec![None];
            continue;
        }
        if max_particles.is_some_and(|most| !is_built_in_within(engine, most)) {
            continue;
        }
        // A clock changes the choices, but not what a player makes of the stored answers.
        beliefs.blocker =
            blocker(run, engine).filter(|blocker| !matches!(blocker, ReplayBlocker::Clock(_)));
        if beliefs.blocker.is_some() {
            continue;
        }
        match scheduled.replay_beliefs(side, steps, &game.record, factory) {
            Ok(replayed) => {
                beliefs.after = replayed.after;
                beliefs.is_told_on_turn_only = engine.external().is_some();
                beliefs.blocker = replayed
                    .departure
                    .map(|reason| ReplayBlocker::Program(engine.name.clone(), reason));
            }
            Err(Error::BrokenEngine { .. } | Error::UnsuitableEngine { .. }) => {
                let reason = "it will not start".to_owned();
                beliefs.blocker = Some(ReplayBlocker::Program(engine.name.clone(), reason));
            }
            Err(error) => return Err(error),
        }
    }
    Ok(found)
}

fn is_built_in_within(engine: &EngineConfig, particles: u32) -> bool {
    matches!(&engine.player, PlayerKind::Builtin(settings) if settings.particles <= particles)
}

/// The beliefs that are quick to get, and need no program.
pub fn quick_beliefs(run: &Run, game: &Game, steps: &[Step]) -> Result<[Beliefs; 2], Error> {
    let particles = (PARTICLE_STEPS_PER_PLAYER / steps.len().max(1)) as u32;
    beliefs(run, game, steps, Some(particles), &AtomicBool::new(false))
}
