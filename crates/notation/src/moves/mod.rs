//! Single moves. Each notation turns a text into a [`Pattern`], which is matched against the legal
//! moves.

pub(crate) mod algebraic;
pub(crate) mod descriptive;
mod error;
pub(crate) mod iccf;
pub(crate) mod line;
mod notation;
mod pattern;
pub(crate) mod ply;
mod spelling;

pub use self::error::MoveError;
pub(crate) use self::line::pattern_of;
pub use self::line::read_move;
pub use self::notation::Notation;
pub(crate) use self::pattern::Pattern;
pub(crate) use self::spelling::{is_dash, is_suffix};
