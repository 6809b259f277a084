//! Documents, standings, exports and the viewer, as text, Markdown, CSV, JSON, JUnit, PGN and HTML.
//! Nothing here plays, computes a statistic or knows an experiment.

mod alias;
mod csv_writer;
pub mod diagram;
pub mod document;
mod example;
pub mod export;
pub mod forecast;
pub mod game;
mod game_list;
pub mod html;
pub mod json;
pub mod junit;
pub mod messages;
mod next_step;
pub mod numbers;
pub mod pgn;
mod report;
mod section;
pub mod statistics;
pub mod tables;

pub use self::alias::Alias;
pub use self::example::Example;
pub use self::game_list::{GameList, PAIR_SCORES, url_encoded};
pub use self::next_step::NextStep;
pub use self::report::{Report, Stored};
pub use self::section::{DerivedFile, Section};
