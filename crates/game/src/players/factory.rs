//! The one place that turns an engine into a player.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

use kriegbench_board::{Color, DrawRules, PerfectInfoPlayer, Score};
use kriegbench_engine::{Kind, REVISION, Settings};
use kriegbench_external::{
    Engine, EnginePool, Log, Program, Search, StartError, Supervision, redact, resources,
};
use kriegbench_referee::{Player, Setup};

use super::{CustomPlayer, CustomSlot, EngineConfig, External, PlayerKind};
use crate::driver::Driver;
use crate::perfect_info_variant::PerfectInfoVariant;
use crate::script::ScriptedPlayer;
use crate::{Error, Variant};

const UNSUPPORTED_VARIANT: &str = "it does not play this variant";

/// Makes the players of one thread's games, and keeps its external engines running between them.
pub struct PlayerFactory<'a> {
    pub(crate) pool: EnginePool<'a>,
}

impl<'a> PlayerFactory<'a> {
    /// Setting `stop` ends every search and wait. `log` gets the lines of external engines.
    pub fn new(stop: &'a AtomicBool, log: Option<Log>) -> Self {
        Self { pool: EnginePool::new(stop, log) }
    }

    pub fn with_supervision(mut self, supervision: Supervision) -> Self {
        self.pool.supervision = supervision;
        self
    }

    /// The searches of the last perfect-information game, if the supervision keeps them.
    pub fn take_searches(&self) -> Vec<Search> {
        self.pool.take_searches()
    }

    /// Checks that the system lets `threads` factories run the external ones of `engines`.
    pub fn reserve(engines: &[EngineConfig], threads: usize) -> Result<(), Error> {
        let externals: Vec<&External> = engines.iter().filter_map(EngineConfig::external).collect();
        let Some(first) = externals.first() else { return Ok(()) };
        resources::reserve(threads, externals.len())
            .map_err(Error::io("start", &first.program.command))
    }

    /// What a player says after the stop flag was set may have been cut short, so it must not count.
    #[inline]
    pub(crate) fn check_stop(&self) -> Result<(), Error> {
        if self.pool.stop.load(Ordering::Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
    }

    /// The score and the depth that `engine` gave with the Kriegspiel move that it has just made.
    pub fn turn_evaluation(&self, engine: &EngineConfig) -> (Option<Score>, Option<u32>) {
        if engine.external().is_some() { self.pool.turn_evaluation() } else { (None, None) }
    }

    /// `engine` as one side of one game of Kriegspiel.
    pub fn kriegspiel_player<'p>(
        &'p self,
        engine: &'p EngineConfig,
        setup: &Setup,
    ) -> Result<Box<dyn Player + 'p>, Error> {
        let player = self.unscripted_player(engine, setup)?;
        Ok(match &engine.scripts[setup.side as usize] {
            Some(script) => Box::new(ScriptedPlayer::new(script, setup, player)),
            None => player,
        })
    }

    fn unscripted_player<'p>(
        &'p self,
        engine: &'p EngineConfig,
        setup: &Setup,
    ) -> Result<Box<dyn Player + 'p>, Error> {
        match &engine.player {
            PlayerKind::Builtin(settings) => {
                check_revision(engine, settings)?;
                Ok(settings.kriegspiel_player(setup))
            }
            PlayerKind::Custom(slot) => {
                let player = custom_player(engine, slot)?.kriegspiel(setup);
                player.ok_or_else(|| unsuitable(engine, UNSUPPORTED_VARIANT))
            }
            PlayerKind::External(external) => {
                let start = |program: &_| self.pool.kriegspiel_player(program, &engine.name, setup);
                Ok(Box::new(launch(engine, external, start)?))
            }
            // Only the game loop has a board to show it.
            PlayerKind::Driver => Err(unsuitable(engine, "the test driver plays only whole games")),
        }
    }

    /// `engine` as one side of one perfect-information game. `seed` is the player's own.
    pub fn perfect_info_player<'p, P: PerfectInfoVariant>(
        &'p self,
        engine: &'p EngineConfig,
        side: Color,
        seed: u64,
        draws: DrawRules,
    ) -> Result<Box<dyn PerfectInfoPlayer<P> + 'p>, Error> {
        match &engine.player {
            PlayerKind::Builtin(settings) => {
                check_revision(engine, settings)?;
                Ok(settings.open_player(seed))
            }
            PlayerKind::Custom(slot) => match custom_player(engine, slot)?.open(side, seed) {
                Some(player) => Ok(Box::new(player)),
                None => Err(unsuitable(engine, UNSUPPORTED_VARIANT)),
            },
            PlayerKind::External(external) => {
                let player = launch(engine, external, |program| {
                    self.pool.perfect_info_player(
                        program,
                        &engine.name,
                        P::DIALECT,
                        side,
                        seed,
                        draws,
                    )
                })?;
                Ok(Box::new(player))
            }
            PlayerKind::Driver => Ok(Box::new(Driver::new(seed, draws))),
        }
    }

    /// Checks, before any game, that `engine` can play those of `variants` that it is entered in.
    /// An external engine is started once for that, and its `id name` is returned.
    pub fn probe(
        &self,
        engine: &EngineConfig,
        variants: &[Variant],
    ) -> Result<Option<String>, Error> {
        match &engine.player {
            PlayerKind::Builtin(settings) => check_revision(engine, settings).map(|()| None),
            PlayerKind::Custom(slot) => custom_player(engine, slot).map(|_| None),
            PlayerKind::Driver => Ok(None),
            PlayerKind::External(external) => {
                let secrets: Vec<_> = external.secrets().collect();
                let id_name = |engine: &Engine| Some(redact(engine.name.as_ref()?, &secrets));
                Ok(self.probe_external(engine, external, variants, id_name)?.flatten())
            }
        }
    }

    /// Whether moves of Kriegspiel can be made for `engine`, so that it can have a script.
    pub fn can_take_over(&self, engine: &EngineConfig) -> Result<bool, Error> {
        let Some(external) = engine.external() else { return Ok(engine.is_built_in()) };
        launch(engine, external, |program| {
            self.pool.examine(program, &engine.name, &[], Engine::takes_over)
        })
    }

    /// Gives what `inspect` finds, unless the engine plays none of `variants`.
    pub fn probe_external<T>(
        &self,
        engine: &EngineConfig,
        external: &External,
        variants: &[Variant],
        inspect: impl FnOnce(&Engine) -> T,
    ) -> Result<Option<T>, Error> {
        let mut variants = variants.to_vec();
        variants.retain(|&variant| engine.plays(variant));
        if variants.is_empty() {
            return Ok(None);
        }
        let dialects: Vec<_> =
            variants.iter().map(|variant| variant.game_loop().dialect()).collect();
        let findings =
            |running: &Engine| (inspect(running), running.limits_itself(), running.takes_over());
        let (found, limits_itself, takes_over) = launch(engine, external, |program| {
            self.pool.examine(program, &engine.name, &dialects, findings)
        })?;
        if engine.has_script() && !takes_over && variants.contains(&Variant::Kriegspiel) {
            let reason = "it has a script, but does not declare the option `Takeover`";
            return Err(unsuitable(engine, reason));
        }
        if engine.limits.is_unlimited()
            && !limits_itself
            && let Some(variant) = variants.iter().find(|variant| variant.has_perfect_info())
        {
            let reason = format!(
                "it needs a limit to play {variant}: set `nodes`, `depth`, `tc` or `movetime_ms` (`st` in `match`)"
            );
            return Err(unsuitable(engine, reason));
        }
        Ok(Some(found))
    }
}

/// Gives the program of `external` to `start`. Every external engine is started through this.
fn launch<T>(
    engine: &EngineConfig,
    external: &External,
    start: impl FnOnce(&Program) -> Result<T, StartError>,
) -> Result<T, Error> {
    let name = || engine.name.clone();
    let program =
        external.launch().map_err(|reason| Error::NotStarted { engine: name(), reason })?;
    start(&program).map_err(|error| match error {
        StartError::Broken(reason) => Error::BrokenEngine { engine: name(), reason },
        StartError::Unsuitable(reason) => unsuitable(engine, reason),
        StartError::Stopped => Error::Interrupted,
        // What the system lacks is not put down to the engine.
        StartError::System(shortage) => {
            Error::io("start", &program.command)(io::Error::other(shortage))
        }
    })
}

/// A later release may have stored a revision that this one lacks. The baselines have no revisions.
fn check_revision(engine: &EngineConfig, settings: &Settings) -> Result<(), Error> {
    let revision = settings.engine_revision;
    if settings.kind != Kind::Builtin || Settings::of_revision(revision).is_some() {
        return Ok(());
    }
    let reason =
        format!("it needs engine revision {revision}, and this release's newest is {REVISION}");
    Err(unsuitable(engine, reason))
}

fn custom_player<'s>(
    engine: &EngineConfig,
    slot: &'s CustomSlot,
) -> Result<&'s dyn CustomPlayer, Error> {
    match &slot.player {
        Some(player) => Ok(player.as_ref()),
        None if slot.is_human => Err(unsuitable(engine, "a person can take part only in `play`")),
        None => {
            Err(unsuitable(engine, "a guest needs a program that seats it through the library"))
        }
    }
}

fn unsuitable(engine: &EngineConfig, reason: impl Into<String>) -> Error {
    Error::UnsuitableEngine { engine: engine.name.clone(), reason: reason.into() }
}
