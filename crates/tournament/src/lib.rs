//! Tournaments, from the config to the standings.
//!
//! Data flows one way: [`Config`] → schedule → [`ScheduledGame`] → [`Record`] → journal → [`Tables`].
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

// The layers, from the bottom. Each uses only those before it, which `tests/layers.rs` checks.
mod error;

mod game;

mod config;

mod store;

mod analysis;

mod runner;

pub mod experiments;

mod tools;

mod compat;

pub use analysis::{Beliefs, Pairing, ReplayBlocker, Results, Standing, VariantTables, Warning};
pub use analysis::{RateOptions, ReplayedGame};
pub use compat::rate;
pub use compat::rate_with;
pub use config::{Config, Override};
pub use error::{ConfigError, Error};
pub use experiments::Tables;
pub use experiments::calibration::{CalibratedLevel, Calibration, FittedCurve, LevelStatus};
pub use experiments::fastchess::{Match, PgnOut, Scoreboard};
pub use experiments::gate::Gate;
pub use experiments::reproduce::{Difference, Reproduction};
pub use game::seed::of_player as player_seed;
pub use game::{
    Conditions, CustomPlayer, EngineConfig, Game, Note, Opening, Record, ScheduledGame, Step,
    Tally, TextPlayer, TextPosition, TurnTimes, Variant,
};
pub use runner::{Leader, Observer, Preview, Progress, Reuse, Tournament};
pub use store::{Damage, Harness, Merged, Missing, Outputs, Run, merge};
pub use tools::{ConsoleNotice, check_engine_under};
pub use tools::{Converter, Finding, RefereeConsole, Server, check_engine};
