//! Text to and from moves, positions and games. Reading is generous and never guesses. Writing is
//! strict.
//!
//! ```
//! use kriegbench_board::{Position, Rules};
//! use kriegbench_notation::{Notation, read_move};
//!
//! let position = Position::start();
//! let mv = read_move(&position, "Kt - K B 3")?;
//! let written: Vec<_> = Notation::ALL.iter().map(|notation| notation.write(&position, mv)).collect();
//! assert_eq!(written, ["Nf3", "Ng1-f3", "g1f3", "N-KB3", "7163"]);
//! # Ok::<(), kriegbench_notation::MoveError>(())
//! ```

pub mod book;
pub mod epd;
mod gbr;
pub mod kriegspiel;
mod moves;
pub mod pgn;
pub mod text;

pub use gbr::Gbr;
pub use moves::{MoveError, Notation, read_move};
