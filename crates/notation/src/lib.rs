//! Text to and from moves, and text files as people save them.

pub mod san;
pub mod text;
