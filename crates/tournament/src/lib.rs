//! Tournaments, from the config to the standings.
//!
//! Data flows one way: [`Config`] → schedule → game → journal → [`Tables`].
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

pub mod analysis;
pub mod config;
pub mod older;
pub mod runner;
pub mod store;

pub use kriegbench_game::{CustomPlayer, Error, TextPlayer, TextPosition};

pub use self::analysis::Tables;
pub use self::config::{Config, ConfigError, Override};
pub use self::runner::Tournament;
pub use self::store::{Harness, Run};
