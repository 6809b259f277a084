//! The one table of experiments, by which a stored run finds its own.

use kriegbench_game::{EngineConfig, Error};
use kriegbench_report::{Alias, Report, Section, Stored};
use kriegbench_tournament::config::{Node, text};
use kriegbench_tournament::{Config, ConfigError, Run, Tables};

use crate::audit::Audit;
use crate::calibrate::Calibration;
use crate::diff::Diff;
use crate::experiment::Experiment;
use crate::gate::Gate;
use crate::guard::Guard;
use crate::run::PlainTournament;
use crate::table::TableSpec;
use crate::tune::Tuning;

pub(crate) const PLAIN: Row = Row::of::<PlainTournament>();

/// Every experiment that a run's folder can hold.
pub(crate) const ALL: &[Row] = &[
    PLAIN,
    Row::of::<Gate>(),
    Row::of::<Calibration>(),
    Row::of::<Audit>(),
    Row::of::<Guard>(),
    Row::of::<Tuning>(),
    Row::of::<Diff>(),
];

/// An [`Experiment`] as a value, for code that learns only at run time which it has.
pub struct Row {
    pub name: &'static str,
    pub command: &'static str,
    pub is_test: bool,
    has_aliases: bool,
    pub(crate) table: Option<TableSpec>,
    pub(crate) read_table: fn(&Node, &mut Config) -> Result<(), ConfigError>,
    pub(crate) configure: fn(&Node, &mut Config) -> Result<(), ConfigError>,
    given_engines: fn(&Config) -> Vec<&EngineConfig>,
    read: fn(&Run) -> Result<AnyResult, Error>,
    pub(crate) compared_engines: fn(&Run) -> Result<Option<[usize; 2]>, Error>,
}

/// The tables of a run, and the result of whichever experiment it holds.
pub type AnyResult = (Tables, Box<dyn Section>);

impl Row {
    pub(crate) const fn of<E: Experiment>() -> Self {
        Self {
            name: E::NAME,
            command: E::COMMAND,
            is_test: E::IS_TEST,
            has_aliases: E::HAS_ALIASES,
            table: E::TABLE,
            read_table: E::read_table,
            configure: E::configure,
            given_engines: E::given_engines,
            read: |run| E::read(run).map(|(tables, result)| (tables, Box::new(result) as _)),
            compared_engines: E::compared_engines,
        }
    }

    /// Whether the config's `root` has its table.
    pub(crate) fn is_in(&self, root: &Node) -> bool {
        self.table.is_some_and(|table| root.get(table.name).is_some())
    }
}

/// The experiment of `config`. Imported games, and those of an experiment from a later release, make a
/// plain tournament.
pub fn find(config: &Config) -> &'static Row {
    ALL.iter().find(|row| row.name == config.experiment.name).unwrap_or(&PLAIN)
}

/// What the games that `run` has stored show.
pub fn read(run: &Run) -> Result<AnyResult, Error> {
    (find(run.config()).read)(run)
}

/// The names that the experiment of `run` has for its engines. Most have none, and are not read for that.
pub fn aliases(run: &Run) -> Result<Vec<Alias>, Error> {
    Ok(if find(run.config()).has_aliases { read(run)?.1.aliases() } else { Vec::new() })
}

/// A file that plays the experiment of `config` again, with the same games in any release.
pub fn to_toml(config: &Config) -> String {
    text::of_config(config, &(find(config).given_engines)(config))
}

/// The report of `run`, whose experiment gave `tables` and `result`.
pub fn report<'a>(run: &'a Run, tables: &'a Tables, result: &'a dyn Section) -> Report<'a> {
    let command = find(run.config()).command;
    let config = to_toml(&run.config().with_relative_paths());
    Report { tables, stored: Some(Stored { run, section: result, command, config }) }
}
