//! Pages that open offline: each is one file, with its style, script and data inside.

pub mod board;
mod charts;
mod headline;
mod page;
pub mod plot;
mod report;
mod viewer;
mod viewer_data;

pub use self::page::page;
pub use self::report::{games_section, report};
pub use self::viewer::viewer;
