//! A fixed line of Kriegspiel, after which an engine takes over. `docs/reference/config.md` has its syntax.
//!
//! A line goes by nothing but what its own side hears.

mod line;
mod main_line;
mod player;
mod reader;
mod retries;
mod text;

pub use self::line::{Branch, Condition, Cursor, Heard, Mark, Script, ScriptStep};
pub use self::player::ScriptedPlayer;
pub use self::reader::ScriptReader;
pub use self::retries::Retries;
