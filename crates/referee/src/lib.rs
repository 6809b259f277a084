//! The Kriegspiel referee: attempts, answers, rule sets, and the trait of those who play.
//!
//! ```
//! use kriegbench_board::{DrawRules, Position, Rules};
//! use kriegbench_referee::{Attempt, Referee, RuleSet};
//!
//! let mut referee = Referee::new(RuleSet::STANDARD, DrawRules::KRIEGSPIEL, Position::start());
//! let answers = ["e2e4", "d7d5", "any", "e4f5", "e4d5"]
//!     .map(|text| referee.judge(Attempt::read(text)).to_string());
//! assert_eq!(answers, ["moved", "moved", "any yes", "illegal", "moved capture d5 pawn"]);
//! ```

mod answer;
mod attempt;
mod belief;
mod judge;
mod move_set;
mod nonsense;
mod player;
mod referee;
mod rule_set;
mod sentence;
mod turn_state;
mod view;
mod words;

pub use answer::{Announcement, Answer, Any, Capture, CheckLine, Checks, Tries, Victim};
pub use attempt::Attempt;
pub use belief::Belief;
pub use judge::answer;
pub use move_set::MoveSet;
pub use player::{Player, Setup, Whose};
pub use referee::Referee;
pub use rule_set::{EnPassant, PawnCaptures, RuleSet};
pub use view::View;
