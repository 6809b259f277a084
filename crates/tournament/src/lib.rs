//! Tournaments, from the config to the standings.
//!
//! Data flows one way: [`Config`] → schedule → [`Fixture`] → [`Record`] → journal → [`Tables`].
//!
//! ```
//! use std::sync::atomic::AtomicBool;
//! use kriegbench_tournament::{Config, Harness, Tournament};
//!
//! let config = Config::parse("duel.toml", r#"
//!     seed = 1
//!     pairs = 5
//!     engine = [{ level = "cadet" }, { kind = "random" }]
//! "#, &[])?;
//! let folder = tempfile::tempdir()?;
//! let stop = AtomicBool::new(false);
//! let mut tournament = Tournament::open(folder.path(), config, &Harness::default(), &stop)?;
//! tournament.play(2, &stop, None, |_progress| {})?;
//! let tables = tournament.run().tables()?;
//! assert_eq!(tables.variants[0].standings[0].engine, "cadet");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod annotations;
mod book;
mod calibration;
mod check;
mod code;
mod config;
mod console;
mod convert;
mod entrant;
mod error;
mod extension;
mod folder;
mod gate;
mod guest;
mod input;
mod journal;
mod manifest;
mod merge;
mod missing;
mod play;
mod progress;
mod provenance;
mod rate;
mod record;
mod replay;
mod reproduce;
mod roster;
mod run;
mod schedule;
mod scheduler;
mod scoreboard;
mod seed;
mod standings;
mod tables;
mod tournament;
mod variant;

pub use annotations::{Note, TurnTimes};
pub use calibration::{CalibratedLevel, Calibration, FittedCurve, LevelStatus};
pub use check::{Finding, check_engine};
pub use config::{Config, ConfigError, Match, Override, PgnOut};
pub use console::RefereeConsole;
pub use convert::Converter;
pub use entrant::Entrant;
pub use error::Error;
pub use gate::Gate;
pub use guest::{Guest, TextPlayer, Turn};
pub use journal::Damage;
pub use manifest::Harness;
pub use merge::{Merged, merge};
pub use missing::Missing;
pub use play::{Beliefs, Conditions, Fixture, Opening};
pub use progress::{Leader, Progress};
pub use rate::rate;
pub use record::{Game, Record, Tally};
pub use replay::Step;
pub use reproduce::{Difference, Obstacle, Reproduction};
pub use roster::Server;
pub use run::Run;
pub use scheduler::Follower;
pub use scoreboard::Scoreboard;
pub use tables::{Caveat, Pairing, Results, Standing, Tables, VariantTables};
pub use tournament::{Preview, Tournament};
pub use variant::Variant;
