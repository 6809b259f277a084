//! The questions that are answered by playing, one module each.
//!
//! An experiment owns its table of the config, its plan and its result. The modules are public for
//! the command line, and are no part of the promised interface.

pub mod audit;
pub mod calibration;
pub mod explain;
pub mod fastchess;
pub mod gate;
pub mod guard;
pub mod history;
pub mod import;
mod load;
pub mod one_game;
mod parameter;
pub mod replay;
pub(crate) mod reproduce;
pub mod schema;
mod stages;
pub mod suite;
mod tables;
pub mod tournament;
pub mod tuning;
mod variation;

use std::path::{Path, PathBuf};

pub(crate) use self::load::{load, parse};
pub use self::stages::StopReason;
pub use self::tables::Tables;
use crate::config::keys::Key;
use crate::config::{Config, Node, text};
use crate::error::{ConfigError, Error};
use crate::game::EngineConfig;
use crate::store::{Run, folder};

/// Every experiment that a run's folder can hold.
const ALL: &[&dyn Experiment] = &[
    &tournament::PlainTournament,
    &gate::GateExperiment,
    &calibration::CalibrationExperiment,
    &audit::AuditExperiment,
    &guard::GuardExperiment,
    &tuning::TuningExperiment,
    &import::ImportExperiment,
];

/// A table of the config file, such as `[sprt]`.
#[derive(Clone, Copy)]
pub(crate) struct TableSpec {
    name: &'static str,
    about: &'static str,
    keys: &'static [Key],
}

pub(crate) trait Experiment: Sync {
    /// Its name in manifests and messages.
    fn name(&self) -> &'static str;

    /// The command that plays it.
    fn command(&self) -> &'static str;

    /// Its table, if it has one.
    fn table(&self) -> Option<TableSpec>;

    /// Checks its table in any config that has one, and puts it back with every default spelt out.
    fn check_table(&self, _root: &Node, _config: &mut Config) -> Result<(), ConfigError> {
        Ok(())
    }

    /// Makes `config` play this experiment: checks that it can, and sets its engines and schedule.
    fn plan(&self, root: &Node, config: &mut Config) -> Result<(), ConfigError>;

    /// The result of the games that `run` has stored.
    fn conclude(&self, run: &Run) -> Result<Tables, Error>;

    /// The two engines that `explain` compares unless it is told otherwise.
    fn compared_engines(&self, run: &Run) -> Result<Option<[usize; 2]>, Error> {
        Ok(if run.config().engines.len() == 2 { Some([0, 1]) } else { None })
    }

    /// The engines that the user gave, and the experiment did not add by itself.
    fn given_engines<'a>(&self, config: &'a Config) -> Vec<&'a EngineConfig> {
        config.engines.iter().collect()
    }
}

/// The experiment of `config`. The games of one from a later release still make a tournament.
pub(crate) fn of(config: &Config) -> &'static dyn Experiment {
    let known = ALL.iter().find(|experiment| experiment.name() == config.experiment.name);
    known.copied().unwrap_or(&tournament::PlainTournament)
}

/// A file that plays the experiment of `config` again.
pub(crate) fn to_toml(config: &Config) -> String {
    text::of_config(config, &of(config).given_engines(config))
}

/// Makes a new folder beside `usual`, so that no verdict meets yesterday's games.
///
/// # Errors
/// If it cannot be made.
pub fn create_folder(usual: &Path) -> Result<PathBuf, Error> {
    folder::create_numbered(usual)
}

/// The folder that [`create_folder`] would make now.
pub fn next_folder(usual: &Path) -> PathBuf {
    folder::numbered(usual).find(|folder| !folder.exists()).unwrap_or_default()
}
