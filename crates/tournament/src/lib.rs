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

mod beliefs;
mod calibration;
mod config;
mod entrant;
mod error;
mod extension;
mod folder;
mod game;
mod gate;
mod guest;
mod journal;
mod manifest;
mod merge;
mod missing;
mod progress;
mod provenance;
mod rate;
mod reproduce;
mod run;
mod schedule;
mod scheduler;
mod scoreboard;
mod standings;
mod tables;
mod tools;
mod tournament;

pub use beliefs::Beliefs;
pub use calibration::{CalibratedLevel, Calibration, FittedCurve, LevelStatus};
pub use config::{Config, ConfigError, Match, Override, PgnOut};
pub use error::Error;
pub use game::{
    Conditions, CustomPlayer, Entrant, Fixture, Game, Note, Opening, Record, Step, Tally,
    TextPlayer, TextPosition, TurnTimes, Variant,
};
pub use gate::Gate;
pub use journal::Damage;
pub use manifest::Harness;
pub use merge::{Merged, merge};
pub use missing::Missing;
pub use progress::{Leader, Progress};
pub use rate::rate;
pub use reproduce::{Difference, Obstacle, Reproduction};
pub use run::Run;
pub use scheduler::Follower;
pub use scoreboard::Scoreboard;
pub use tables::{Caveat, Pairing, Results, Standing, Tables, VariantTables};
pub use tools::{Converter, Finding, RefereeConsole, Server, check_engine};
pub use tournament::{Preview, Tournament};

#[doc(hidden)]
#[deprecated(note = "renamed to `CustomPlayer`")]
pub use CustomPlayer as Guest;
#[doc(hidden)]
#[deprecated(note = "renamed to `TextPosition`")]
pub use TextPosition as Turn;

use game::{input, seed};
