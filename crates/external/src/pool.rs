//! The engines of one thread, kept from game to game.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use kriegbench_board::{Color, Outcome, Score};

use crate::process::Reactor;
use crate::protocol::Info;
use crate::transcript::Transcript;
use crate::{
    Dialect, Engine, Log, Program, Search, StartError, Supervision, resources, suspension,
};

/// Starts engines, lends them out as players, and takes back those that behaved.
pub struct EnginePool<'a> {
    /// Once it is set, all waits end.
    pub stop: &'a AtomicBool,
    log: Option<Log>,
    /// How the engines that start from now on are watched.
    pub supervision: Supervision,
    /// Those of the last perfect-information game, if they are kept.
    searches: RefCell<Vec<Search>>,
    /// Made with the first engine, so that built-in games pay nothing for it.
    reactor: RefCell<Option<Rc<Reactor>>>,
    /// The one that was used last comes last.
    idle: RefCell<Vec<Engine>>,
    fault: RefCell<Option<String>>,
    /// What the Kriegspiel engine that was asked last has said in its turn.
    pub(crate) turn_info: Cell<Info>,
    measures_cpu: Cell<bool>,
    /// What White's engine and Black's have used in their last game.
    cpu_times: [Cell<Option<Duration>>; 2],
}

impl<'a> EnginePool<'a> {
    pub fn new(stop: &'a AtomicBool, log: Option<Log>) -> Self {
        Self {
            stop,
            log,
            supervision: Supervision::default(),
            searches: RefCell::default(),
            reactor: RefCell::default(),
            idle: RefCell::default(),
            fault: RefCell::default(),
            turn_info: Cell::default(),
            measures_cpu: Cell::default(),
            cpu_times: Default::default(),
        }
    }

    /// The searches of the last perfect-information game, in order.
    pub fn take_searches(&self) -> Vec<Search> {
        self.searches.take()
    }

    /// Starts an engine that is not the pool's, and sets its options. `label` is its name in the log.
    ///
    /// # Errors
    /// If it does not get through the handshake, or lacks an option.
    pub fn start(&self, program: &Program, label: &str) -> Result<Engine, StartError> {
        if let Some(file) = program.watch.as_ref().and_then(|watch| watch.changed_file()) {
            return Err(StartError::Broken(format!(
                "{} has changed since its games began. Undo that to resume, or start a new run",
                file.display()
            )));
        }
        let mut reactor = self.reactor.borrow_mut();
        let reactor = match &*reactor {
            Some(reactor) => reactor,
            None => {
                let new = Reactor::new().map_err(|error| {
                    StartError::System(resources::shortage(&error).unwrap_or(error.to_string()))
                })?;
                reactor.insert(Rc::new(new))
            }
        };
        let mut transcript = Transcript::new(program.env.clone());
        transcript.log = self.log.clone().map(|log| (log, label.to_owned()));
        Engine::start(program, self.supervision, transcript, reactor.clone(), self.stop)
    }

    /// Checks that `program` starts and can play each of `dialects`, and shows it to `inspect`.
    pub fn examine<T>(
        &self,
        program: &Program,
        label: &str,
        dialects: &[Dialect],
        inspect: impl FnOnce(&Engine) -> T,
    ) -> Result<T, StartError> {
        let mut engine = self.start(program, label)?;
        for &dialect in dialects {
            engine.prepare(dialect, self.stop)?;
        }
        let found = inspect(&engine);
        engine.process.quit();
        Ok(found)
    }

    /// What the engine that forfeited the last game did, with the last lines exchanged.
    pub fn take_fault(&self) -> Option<String> {
        self.fault.take()
    }

    /// The score and the depth that the Kriegspiel engine that was asked last gave in that turn.
    pub fn turn_evaluation(&self) -> (Option<Score>, Option<u32>) {
        let info = self.turn_info.get();
        (info.score, info.depth)
    }

    /// Whether to measure the CPU time of the next games.
    pub fn measure_cpu(&self, measures_cpu: bool) {
        self.measures_cpu.set(measures_cpu);
    }

    /// The CPU time that the engine of `side` used in the last game, if that was measured.
    pub fn take_cpu_time(&self, side: Color) -> Option<Duration> {
        self.cpu_times[side as usize].take()
    }

    pub(crate) fn lease(
        &self,
        program: &Program,
        label: &str,
        side: Color,
        dialect: Dialect,
        options: &[(&str, String)],
    ) -> Result<Lease<'_, 'a>, StartError> {
        let begin_game = |mut engine: Engine| {
            engine.process.transcript().log = self.log.clone().map(|log| (log, label.to_owned()));
            engine.prepare(dialect, self.stop)?;
            engine.process.transcript().clear();
            for (name, value) in options {
                engine.set_if_declared(name, value);
            }
            engine.begin_game(self.stop)?;
            let cpu_before = if self.measures_cpu.get() { engine.process.cpu_time() } else { None };
            Ok(Lease { engine: Some(engine), pool: self, side, cpu_before })
        };
        let mut idle = self.idle.borrow_mut();
        // An engine that has died between games has lost no game, so it is simply replaced.
        if let Some(index) = idle.iter().rposition(|engine| engine.program == *program)
            && let Ok(lease) = begin_game(idle.remove(index))
        {
            return Ok(lease);
        }
        while idle.len() > resources::MAX_IDLE {
            idle.remove(0).process.quit();
        }
        begin_game(self.start(program, label)?)
    }
}

impl Drop for EnginePool<'_> {
    fn drop(&mut self) {
        for mut engine in self.idle.take() {
            engine.process.quit();
        }
    }
}

/// An engine that is playing a game. If the game is given up, the engine is killed.
pub(crate) struct Lease<'p, 'a> {
    engine: Option<Engine>,
    pub(crate) pool: &'p EnginePool<'a>,
    side: Color,
    /// The engine's CPU time at the start of the game, if that is measured.
    cpu_before: Option<Duration>,
}

impl Lease<'_, '_> {
    pub(crate) fn engine(&mut self) -> &mut Engine {
        self.engine.as_mut().expect("a player is not used after its game")
    }

    /// Hands the engine's last search to the pool, if searches are kept.
    pub(crate) fn keep_search(&mut self, best_move: Option<&String>, time_left: Option<Duration>) {
        if let Some(mut search) = self.engine().search.take() {
            search.best_move = best_move.cloned();
            search.time_left = time_left;
            self.pool.searches.borrow_mut().push(search);
        }
    }

    /// Gives the engine back. One that forfeited is killed, so nothing that it still says can leak
    /// into another game. If a signal may be the cause, this waits for it to set the stop flag.
    pub(crate) fn finish(&mut self, outcome: Outcome) {
        let Some(mut engine) = self.engine.take() else { return };
        let used =
            self.cpu_before.and_then(|before| engine.process.cpu_time()?.checked_sub(before));
        self.pool.cpu_times[self.side as usize].set(used);
        if outcome.winner == Some(!self.side) && outcome.ending.is_forfeit() {
            engine.fault.get_or_insert_with(|| format!("it forfeited by `{}`", outcome.ending));
        }
        if let Some(reason) = &engine.fault {
            self.pool.fault.replace(Some(engine.report(reason)));
            if !engine.is_responsive(self.pool.stop) {
                drop(engine);
                suspension::await_signal(self.pool.stop);
            }
        } else if engine.program.restart {
            engine.process.quit();
        } else if engine.process.flush() {
            engine.has_played = true;
            self.pool.idle.borrow_mut().push(engine);
        }
    }
}
