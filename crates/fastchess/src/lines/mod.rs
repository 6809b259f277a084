//! The lines that scripts written for fastchess parse.

pub(crate) mod game;
pub(crate) mod score;
pub(crate) mod warnings;
