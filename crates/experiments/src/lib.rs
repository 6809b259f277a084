//! The questions that kriegbench answers, one folder a command.
//!
//! A folder holds all of its command: its table of the config, its play, its result and how that is
//! shown. Those that play a run into a folder implement [`Experiment`], and have a row in
//! [`registry`].

pub mod audit;
pub mod calibrate;
pub mod diff;
pub mod explain;
pub mod gate;
pub mod guard;
pub mod history;
pub mod import;
pub mod play;
pub mod rate;
pub mod reproduce;
pub mod run;
pub mod suite;
pub mod tune;

mod curve;
mod departures;
mod experiment;
mod forfeits;
pub mod load;
pub mod registry;
pub mod schema;
mod table;
pub mod trust;
mod verdict;

pub use self::experiment::{Control, Experiment, Forecast, Status, Update};
