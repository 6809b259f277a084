//! Pages that open offline: each is one file, with its style, script and data inside.

pub mod board;
mod charts;
mod games;
mod page;
mod palette;
pub mod plot;
mod report;

pub use self::games::{MAX_GAMES, PageGames, viewer};
pub use self::page::{page, warning};
pub use self::report::report;
