//! Tables and games as text, Markdown, CSV, JSON, JUnit, PGN and HTML. Nothing here plays or
//! computes a statistic.

pub mod calibration;
pub mod diagram;
mod document;
pub mod export;
pub mod fastchess;
mod figures;
pub mod game;
pub mod gate;
pub mod html;
pub mod notes;
pub mod pgn;
mod sheet;
mod spreadsheet;
pub mod statistics;
pub mod tables;
