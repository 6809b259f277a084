//! Tables and games as text, Markdown, CSV, JSON, JUnit, PGN and HTML. Nothing here plays or
//! computes a statistic.

mod csv_writer;
pub mod diagram;
mod document;
mod experiments;
pub mod explanation;
pub mod export;
pub mod fastchess;
pub mod game;
pub mod history;
pub mod html;
pub mod import;
mod json;
pub mod junit;
pub mod messages;
mod numbers;
pub mod pgn;
mod row;
pub mod statistics;
pub mod suite;
pub mod tables;

pub use document::Format as DocumentFormat;
pub use experiments::{audit, guard};
pub use experiments::{calibration, gate};
