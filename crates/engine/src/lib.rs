//! The built-in players: a particle filter for Kriegspiel, alpha-beta for perfect-information
//! games, and four baselines. Each is a pure function of its [`Settings`], its seed and what it is
//! told.
//!
//! ```
//! use kriegbench_board::{DrawRules, Game, Limits, Position};
//! use kriegbench_engine::Settings;
//!
//! let position: Position = "6k1/5ppp/8/8/8/8/8/R3K3 w - -".parse()?;
//! let mut player = Settings::default().open_player(1);
//! let choice = player.choose(&Game::new(position, DrawRules::OPEN), &Limits::default());
//! assert_eq!(choice.unwrap().mv.to_string(), "a1a8");
//! # Ok::<(), kriegbench_board::FenError>(())
//! ```

mod baseline;
mod cpu;
mod geometry;
mod kriegspiel;
mod perfect_info;
mod revision;
mod rng;
mod settings;

#[cfg(feature = "training")]
pub use kriegspiel::neural::training;
pub use perfect_info::{MoveFacts, Searchable};
pub use revision::REVISION;
pub use rng::Rng;
pub use settings::{Kind, Level, Settings};
