//! The promised methods that reach up to a higher layer, and the old names of renamed items.
//!
//! Each is one delegation. No other file of this crate calls them.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use crate::analysis::{self, Beliefs, RateOptions, ReplayedGame, Warning, beliefs};
use crate::config::{self, Config, Override, spec, text};
use crate::error::{ConfigError, Error};
use crate::experiments::calibration::{self, Calibration, CalibrationExperiment};
use crate::experiments::gate::{self, Gate, GateExperiment};
use crate::experiments::reproduce::{self, Reproduction};
use crate::experiments::tournament::PlainTournament;
use crate::experiments::{self, Tables, one_game};
use crate::game::{Conditions, EngineConfig, Game, ScheduledGame, Step};
use crate::runner::{Preview, Tournament};
use crate::store::{Harness, Run};

/// The tables of the PGN files at `paths`, and the number of unfinished games, which do not count.
/// Each of `anchors` is a name and the Elo that it is given.
///
/// # Errors
/// If a file cannot be read or has no game that counts, or an anchor has no games. Any other game
/// that cannot be rated is left out, and counted in [`Tables::warnings`].
pub fn rate(paths: &[PathBuf], anchors: &[(String, f64)]) -> Result<(Tables, u64), Error> {
    rate_with(paths, &RateOptions { anchors, ..RateOptions::default() })
}

/// [`rate`] with more `options`.
///
/// # Errors
/// As [`rate`], and if the encoding is unknown or the aliases contradict each other.
pub fn rate_with(paths: &[PathBuf], options: &RateOptions<'_>) -> Result<(Tables, u64), Error> {
    let (summary, unfinished) = analysis::rate::rate(paths, options)?;
    Ok((Tables::new(summary, ()), unfinished))
}

impl Conditions {
    /// The adjudication in force, as arguments for `--set`.
    pub fn adjudication_overrides(&self) -> Vec<String> {
        config::adjudication_overrides(self)
    }
}

impl EngineConfig {
    /// Reads a spec: an engine's keys on one line, a level or a kind. An error is blamed on `argument`.
    ///
    /// # Errors
    /// If a key or a value is wrong, or the spec is a grid.
    pub fn from_spec(argument: &str, spec: &str) -> Result<Self, ConfigError> {
        spec::read(argument, spec)
    }

    /// The same engine for writing out, with the paths that were given as relative ones relative to
    /// `folder`, or else to where the command was run.
    #[must_use]
    pub fn with_relative_paths(&self, folder: Option<&Path>) -> Self {
        config::paths::with_relative_paths(self, folder)
    }

    /// The spec that gives this engine in any release, whatever its levels and defaults are.
    pub fn spec(&self) -> String {
        spec::write(self)
    }

    /// The `[[engine]]` table that gives this engine.
    pub fn to_toml(&self) -> String {
        text::of_engine(self)
    }
}

impl Config {
    /// Reads the file at `path`, or standard input for `-`.
    ///
    /// # Errors
    /// If the file cannot be read, or anything in it or in `overrides` is wrong.
    pub fn load(path: &Path, overrides: &[Override]) -> Result<Self, ConfigError> {
        experiments::load(&PlainTournament, path, overrides)
    }

    /// Reads `text` as if it were the file at `path`.
    ///
    /// # Errors
    /// If anything in `text` or in `overrides` is wrong.
    pub fn parse(
        path: impl AsRef<Path>,
        text: &str,
        overrides: &[Override],
    ) -> Result<Self, ConfigError> {
        experiments::parse(&PlainTournament, path.as_ref(), text, overrides)
    }

    /// Reads a file for a gate. Only the candidate and the baseline will play.
    ///
    /// # Errors
    /// As [`Self::load`], and if the config has several variants or no two engines to test.
    pub fn load_gate(path: &Path, overrides: &[Override]) -> Result<Self, ConfigError> {
        experiments::load(&GateExperiment, path, overrides)
    }

    /// Reads a file for a calibration. Only the anchor and variations of one engine will play.
    ///
    /// # Errors
    /// As [`Self::load`], and if the config has several variants, no anchor or no `[calibrate]`.
    pub fn load_calibration(path: &Path, overrides: &[Override]) -> Result<Self, ConfigError> {
        experiments::load(&CalibrationExperiment, path, overrides)
    }

    /// The command that plays it, such as `run` or `gate`.
    pub fn command(&self) -> &'static str {
        experiments::of(self).command()
    }

    /// A file that gives the same games in any release.
    pub fn to_toml(&self) -> String {
        experiments::to_toml(self)
    }

    /// The config of a lone game between two specs, which may also name engines of the file at
    /// `path`. That file's rules and openings hold, and its first variant.
    ///
    /// # Errors
    /// If the file, an override or a spec is wrong.
    pub fn of_one_game(
        path: Option<&Path>,
        specs: [&str; 2],
        overrides: &[Override],
    ) -> Result<Self, Error> {
        one_game::config(path, specs, overrides)
    }

    /// The game of a config made by [`Self::of_one_game`]. Its seed is the config's own.
    pub fn one_game(&self) -> ScheduledGame<'_> {
        one_game::scheduled(self)
    }

    /// Plays [`Self::one_game`], and writes all that is exchanged with external engines to `log`.
    ///
    /// # Errors
    /// If an external engine will not start, or `stop` is set.
    pub fn play_one_game(
        &self,
        stop: &AtomicBool,
        log: Option<impl Write + Send + 'static>,
    ) -> Result<Game, Error> {
        one_game::play(self, stop, log)
    }
}

impl Run {
    /// The standings, pairings and endings of each variant.
    ///
    /// # Errors
    /// If the journal cannot be read.
    pub fn tables(&self) -> Result<Tables, Error> {
        experiments::of(self.config()).conclude(self)
    }

    /// White's beliefs and Black's. This starts any external engine that is still as it was, unless
    /// there is a `budget`: then only built-in players with at most so many particles are asked.
    ///
    /// # Errors
    /// If the game is from another run, or `stop` is set.
    pub fn beliefs(
        &self,
        game: &Game,
        steps: &[Step],
        budget: Option<u32>,
        stop: &AtomicBool,
    ) -> Result<[Beliefs; 2], Error> {
        beliefs::beliefs(self, game, steps, budget, stop)
    }

    /// Shows the Kriegspiel game `id`, or each one, to `visit` with its beliefs.
    pub fn for_each_with_beliefs<E: From<Error>>(
        &self,
        id: Option<&str>,
        stop: &AtomicBool,
        visit: impl FnMut(&ReplayedGame) -> Result<(), E>,
    ) -> Result<(), E> {
        beliefs::for_each_game(self, id, stop, visit)
    }

    /// Up to `count` games for a report, the `featured` ones first.
    pub fn showcase(&self, featured: &[Game], count: usize) -> Vec<ReplayedGame> {
        beliefs::showcase(self, featured, count)
    }

    /// Plays the game `id`, or every game, again from its seed, on `threads` threads.
    /// `watch` is told how many games are done.
    ///
    /// # Errors
    /// If there is no such game, or the journal cannot be read.
    pub fn reproduce(
        &self,
        id: Option<&str>,
        threads: usize,
        stop: &AtomicBool,
        watch: impl FnMut(u64),
    ) -> Result<Reproduction, Error> {
        reproduce::reproduce(self, id, threads, stop, watch)
    }

    /// The games that [`Self::reproduce`] goes through, which may be far fewer than the schedule's.
    pub fn games_to_reproduce(&self) -> u64 {
        self.journal.results.games()
    }

    /// A warning for each of `overrides` that [`Self::reproduce`] has no use for.
    pub fn unused_in_reproducing(&self, overrides: &[Override]) -> Vec<String> {
        reproduce::unused_overrides(self, overrides)
    }

    /// Opens the run in `folder` to judge it by the `[sprt]` of its own config, or by the default
    /// test. This is how merged shards are gated. Nothing is played.
    ///
    /// # Errors
    /// If the folder holds no run of one variant with two engines to test.
    pub fn open_as_gate(folder: &Path, overrides: &[Override]) -> Result<Self, Error> {
        gate::open_stored(folder, overrides)
    }

    /// The same for the test of `config`, if `folder` holds games that `run` played or `merge` joined.
    ///
    /// # Errors
    /// If `config` contradicts them.
    pub fn open_for_gate(
        folder: &Path,
        config: &Config,
        harness: &Harness,
    ) -> Result<Option<Self>, Error> {
        gate::open_tournament(folder, config, harness)
    }

    /// Where the run stands, if it is a gate.
    ///
    /// # Errors
    /// If the journal cannot be read.
    pub fn gate(&self) -> Result<Option<Gate>, Error> {
        gate::standing(self)
    }

    /// Checks that few enough of the games that `gate` counts were forfeited.
    ///
    /// # Errors
    /// If not, since its verdict would then measure the faults.
    pub fn check_faults(&self, gate: &Gate) -> Result<(), Error> {
        gate::check_faults(self, gate)
    }
}

impl Tournament {
    /// Makes every check of [`Self::open`] that needs nothing written.
    ///
    /// # Errors
    /// As that does.
    pub fn preview(
        folder: &Path,
        config: Config,
        harness: &Harness,
        stop: &AtomicBool,
    ) -> Result<Preview, Error> {
        Self::look_ahead(folder, config, harness, stop)
    }

    /// What to beware of before any game is played.
    pub fn warnings(&self) -> Vec<Warning> {
        analysis::warnings_before_play(&self.run().manifest)
    }

    /// Stores what [`Config::play_one_game`] gave as a run of its own.
    ///
    /// # Errors
    /// If the folder cannot be written, or holds another game or a tournament.
    pub fn store_one_game(
        folder: &Path,
        config: &Config,
        harness: &Harness,
        game: &Game,
    ) -> Result<(), Error> {
        one_game::store(folder, config, harness, game)
    }

    /// Plays a config from [`Config::load_gate`] until it has its verdict, reaches its limit or `stop`
    /// is set. `watch` is called several times a second.
    ///
    /// # Errors
    /// As [`Self::play`].
    pub fn gate(
        &mut self,
        threads: usize,
        stop: &AtomicBool,
        watch: impl FnMut(&Gate),
    ) -> Result<(), Error> {
        gate::play(self, threads, stop, watch).map(drop)
    }

    /// Plays stage after stage of a config from [`Config::load_calibration`], until the levels are
    /// confirmed, the budget is spent or `stop` is set. `watch` is told the games so far, and where
    /// the calibration stood after the last stage.
    ///
    /// # Errors
    /// As [`Self::play`].
    pub fn calibrate(
        &mut self,
        threads: usize,
        stop: &AtomicBool,
        watch: impl FnMut(u64, &Calibration),
    ) -> Result<(), Error> {
        calibration::play(self, threads, stop, watch).map(drop)
    }
}
