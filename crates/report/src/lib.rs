//! Tables and games as text, Markdown, CSV, JSON and PGN. Nothing here plays or computes a statistic.

pub mod export;
pub mod fastchess;
mod figures;
pub mod game;
pub mod notes;
pub mod pgn;
mod sheet;
mod spreadsheet;
pub mod tables;
