//! Tables and games as text, Markdown, CSV, JSON, JUnit, PGN and HTML. Nothing here plays or
//! computes a statistic.

mod csv_writer;
pub mod diagram;
mod document;
mod experiments;
#[doc(hidden)]
pub mod explanation;
pub mod export;
pub mod fastchess;
pub mod game;
#[doc(hidden)]
pub mod history;
pub mod html;
#[doc(hidden)]
pub mod import;
mod json;
#[doc(hidden)]
pub mod junit;
pub mod messages;
mod numbers;
pub mod pgn;
mod row;
pub mod statistics;
#[doc(hidden)]
pub mod suite;
pub mod tables;

#[doc(hidden)]
pub use document::Format as DocumentFormat;
#[doc(hidden)]
pub use experiments::{audit, guard};
pub use experiments::{calibration, gate};
#[doc(hidden)]
#[deprecated(note = "renamed to `messages`")]
pub use messages as notes;
