//! What an experiment is.

use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use kriegbench_game::{EngineConfig, Error};
use kriegbench_report::Section;
use kriegbench_report::junit::TestCase;
use kriegbench_stats::Verdict;
use kriegbench_tournament::config::Node;
use kriegbench_tournament::runner::{Pace, Pilot, PlayOptions};
use kriegbench_tournament::{Config, ConfigError, Run, Tables, Tournament};

use crate::table::TableSpec;

/// A question that is answered by playing a run. The type that implements it is the answer, and its
/// [`Section`] is how that is shown.
pub trait Experiment: Section + Sized + 'static {
    /// Its name in messages, and the `purpose` in its manifests.
    const NAME: &'static str;
    /// The command that plays it.
    const COMMAND: &'static str;
    /// Its table of the config.
    const TABLE: Option<TableSpec>;
    /// Whether it gives a verdict for CI. A test plays into a new folder unless it is given one, so that
    /// no verdict meets yesterday's games, and it writes a `summary.md`.
    const IS_TEST: bool = false;
    /// Whether its result has [`Section::aliases`].
    const HAS_ALIASES: bool = false;

    /// Reads its table for any command whose file has one, and may set defaults of `config` by it. The
    /// default checks only the keys, since what they name may not exist until another command has run.
    fn read_table(root: &Node, _config: &mut Config) -> Result<(), ConfigError> {
        Self::TABLE.map_or(Ok(()), |table| table.check_keys(root))
    }

    /// Makes `config` play this experiment: checks that it can, and sets its engines and schedule.
    fn configure(root: &Node, config: &mut Config) -> Result<(), ConfigError>;

    /// The engines that the user gave, and the experiment did not add by itself.
    fn given_engines(config: &Config) -> Vec<&EngineConfig> {
        config.engines.iter().collect()
    }

    /// Makes the checks that need the engines or the `folder`, before anything is written there.
    fn preflight(_config: &Config, _folder: &Path, _stop: &AtomicBool) -> Result<(), Error> {
        Ok(())
    }

    /// What to expect of it from here on, if it goes on with a `stored` run. With a `pace`, its words may
    /// tell of minutes.
    fn forecast(
        _config: &Config,
        _stored: Option<&Run>,
        _pace: Option<&Pace>,
    ) -> Result<Forecast, Error> {
        Ok(Forecast::default())
    }

    /// Has `pilot` time a few games that are like those which it will play.
    fn pace(_config: &Config, _stored: Option<&Run>, pilot: &mut Pilot<'_>) -> Result<Pace, Error> {
        pilot.time_schedule()
    }

    /// Plays until it has its answer or is told to stop.
    fn play(tournament: &mut Tournament, control: Control<'_>) -> Result<(Tables, Self), Error>;

    /// The answer of the games that `run` has stored.
    fn read(run: &Run) -> Result<(Tables, Self), Error>;

    /// Takes back any verdict, because of an `error` that ended its play. Only tests have one.
    fn set_error(&mut self, _error: String) {}

    /// Learns that it is unfinished because its time ran out, which is a limit like any other. If it stays
    /// unfinished, it counts as undecided.
    fn set_out_of_time(&mut self) {}

    /// The [`Forecast::games`] of this unfinished result of `run`.
    fn games_to_go(&self, run: &Run) -> Result<Option<u64>, Error> {
        Ok(Self::forecast(run.config(), Some(run), None)?.games)
    }

    /// How it came out. A test that its limit left undecided may count as `fallback`.
    fn status(&self, fallback: Option<Verdict>) -> Status;

    /// The cases of a test's JUnit file.
    fn test_cases(&self, _run: &Run, _fallback: Option<Verdict>) -> Vec<TestCase> {
        Vec::new()
    }

    /// The two engines that `explain` compares unless it is told otherwise.
    fn compared_engines(run: &Run) -> Result<Option<[usize; 2]>, Error> {
        Ok((run.config().engines.len() == 2).then_some([0, 1]))
    }
}

#[derive(Default)]
pub struct Forecast {
    /// The games that it will still play on average, unless those are all that its schedule lacks.
    pub games: Option<u64>,
    pub words: Option<String>,
}

/// How an experiment came out. The exit code follows from it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    /// It has more to play.
    Unfinished,
    /// One that is no test passes if it found what it was asked for.
    Finished(Verdict),
    /// It has found that an engine breaks, and its report says where.
    EngineBroke,
    /// It has no verdict, for this reason.
    Broken(String),
}

/// What the driver gives an experiment to play with.
#[derive(Clone, Copy)]
pub struct Control<'a> {
    pub options: PlayOptions<'a>,
    /// When the flag of `options` will be set, if there is a limit on the time.
    pub deadline: Option<Instant>,
    /// Is told several times a second how it goes.
    pub watch: &'a dyn Fn(Update<'_>),
}

pub enum Update<'a> {
    /// So many games of a known total are stored, with the score so far.
    Games { done: u64, total: u64, score: &'a str },
    /// So many games are stored, of work that ends when it knows enough. It may know better than its
    /// forecast how many are to go.
    OpenEnded { done: u64, to_go: Option<u64>, note: &'a str },
    /// What it is doing, where that is soon done.
    Note(&'a str),
    /// The present phase of the work, and the share of it that is done.
    Phase { name: &'static str, share: f64 },
}
