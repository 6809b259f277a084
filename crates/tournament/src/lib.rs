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
pub mod batches;
pub mod config;
mod least;
pub mod older;
pub mod rounds;
pub mod runner;
pub mod store;

/// A tournament with a player of your own:
///
/// ```
/// use std::sync::{Arc, atomic::AtomicBool};
/// use kriegbench_board::{Ending, Limits};
/// use kriegbench_referee::{Answer, Attempt, Player, Setup, View, Whose};
/// use kriegbench_tournament::{Config, CustomPlayer, Harness, Tournament};
///
/// /// Always tries the first move that makes sense.
/// struct FirstMovePlayer(View);
///
/// impl Player for FirstMovePlayer {
///     fn attempt(&mut self, _: &Limits<'_>) -> Result<Attempt, Ending> {
///         self.0.moves().get(0).map(Attempt::Move).ok_or(Ending::Resignation)
///     }
///
///     fn hear(&mut self, whose: Whose, answer: &Answer) {
///         self.0.hear(whose, answer);
///     }
/// }
///
/// struct FirstMoveEngine;
///
/// impl CustomPlayer for FirstMoveEngine {
///     fn kriegspiel(&self, setup: &Setup) -> Option<Box<dyn Player + '_>> {
///         Some(Box::new(FirstMovePlayer(View::new(setup))))
///     }
/// }
///
/// let text = "seed = 1\npairs = 5\nengine = [{ name = 'mine', kind = 'guest' }, { particles = 16 }]";
/// let config = Config::parse("duel.toml", text, &[])?.with_guest("mine", Arc::new(FirstMoveEngine))?;
/// let (folder, stop) = (tempfile::tempdir()?, AtomicBool::new(false));
/// let mut tournament = Tournament::open(folder.path(), config, &Harness::default(), &stop)?;
/// tournament.play(2, &stop, None, |_progress| {})?;
/// assert_eq!(tournament.run().tables()?.variants[0].standings[1].engine, "mine");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub use kriegbench_game::CustomPlayer;
pub use kriegbench_game::{Error, TextPlayer, TextPosition};

pub use self::analysis::Tables;
pub use self::config::{Config, ConfigError, Override};
pub use self::runner::Tournament;
pub use self::store::{Harness, Run};
