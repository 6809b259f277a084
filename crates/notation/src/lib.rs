//! Text to and from moves, and text files as people save them.

pub mod epd;
pub mod pgn;
pub mod san;
pub mod text;
