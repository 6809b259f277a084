//! The player of perfect-information games: one search for all variants, which each bring an
//! evaluation.

mod budget;
mod chessplus;
mod evaluation;
mod midnight;
mod ordering;
mod orthodox;
mod search;
mod searchable;
mod transposition;

pub(crate) use self::search::AlphaBeta;
pub use self::searchable::{MoveFacts, Searchable};
