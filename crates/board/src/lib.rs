//! Positions, moves and endings of the perfect-information variants, and the trait of those who
//! play them.
//!
//! ```
//! use kriegbench_board::{DrawRules, Ending, Game, Position, Rules};
//!
//! let mut game = Game::new(Position::start(), DrawRules::OPEN);
//! for text in ["f2f3", "e7e5", "g2g4", "d8h4"] {
//!     let mv = game.position().find_move(text).expect("a legal move");
//!     game.play(mv);
//! }
//! assert_eq!(game.outcome().map(|outcome| outcome.ending), Some(Ending::Checkmate));
//! ```

mod army;
pub mod attacks;
mod castling;
mod chess960;
mod chessplus;
mod diagram;
mod fen;
mod flag;
mod game;
mod midnight;
mod move_info;
mod movegen;
mod outcome;
mod player;
mod position;
mod rules;
mod select;
mod uci;

pub use army::Army;
pub use castling::Castling;
pub use chess960::Chess960;
pub use chessplus::{Chessplus, ChessplusMove};
pub use cozy_chess::{BitBoard, Color, File, Move, Piece, Rank, Square};
pub use diagram::ImpossiblePosition;
pub use fen::FenError;
pub use game::{DrawRules, DrawTracker, Game};
pub use midnight::Midnight;
pub use move_info::{MoveInfo, Unit};
pub use outcome::{Ending, Outcome};
pub use player::{Choice, Clock, Limits, PerfectInfoPlayer, Score, side_name, side_named};
pub use position::Position;
pub use rules::{Rules, perft};
pub use select::nth_square;
pub use uci::parse_uci;
