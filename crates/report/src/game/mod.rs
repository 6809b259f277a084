//! One game: as text, as JSON, as a case of a suite, and as the command that plays it again.

pub mod case;
mod facts;
mod json;
mod replay_line;
mod transcript;

pub(crate) use self::facts::KnownPlay;
pub(crate) use self::facts::{annotation, describe_ending, describe_result};
pub use self::facts::{blind_side, first_move_number};
pub use self::json::{json, summary_json};
pub use self::replay_line::{replay_line, replay_line_in, shell_quote, stored_replay_line};
pub use self::transcript::{Boards, before_attempt, moment, transcript};
