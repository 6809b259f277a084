//! `match`: a tournament that is given in fastchess's flags, and told in its lines.

mod command_line;
mod files;
mod identity;
mod lines;
mod log;
mod open;
mod out_file;
mod output;
mod pgn;
mod play;
mod scoreboard;
mod settings;

pub use self::open::open;
pub use self::play::{End, MatchResult, play};
pub use self::settings::Match;
