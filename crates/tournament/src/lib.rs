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
mod check;
mod code;
mod config;
mod console;
mod entrant;
mod error;
mod extension;
mod folder;
mod journal;
mod manifest;
mod play;
mod progress;
mod provenance;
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

pub use annotations::Note;
pub use check::{Finding, check_engine};
pub use config::{Config, ConfigError, Match, Override, PgnOut};
pub use console::RefereeConsole;
pub use entrant::Entrant;
pub use error::Error;
pub use journal::Damage;
pub use manifest::Harness;
pub use play::{Conditions, Fixture, Opening};
pub use progress::{Leader, Progress};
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
