//! Tables and games as text, Markdown, CSV and JSON. Nothing here plays or computes a statistic.

pub mod export;
mod figures;
pub mod game;
pub mod notes;
mod sheet;
mod spreadsheet;
pub mod tables;
