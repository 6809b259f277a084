//! One game, from its [`ScheduledGame`] to its [`Record`].
//!
//! A scheduled game names the [`Conditions`], the seed and the two [`EngineConfig`]s. The [`PlayerFactory`]
//! turns the engines into players, and one of two loops plays the game: `kriegspiel` with a
//! referee between the players, or `open` for the variants in which both see the board.

mod annotations;
mod book;
mod foreign;
mod game_loop;
pub(crate) mod input;
mod kriegspiel;
mod open;
mod opening;
mod players;
mod positions;
mod pv;
mod record;
mod review;
mod scheduled;
pub(crate) mod script;
pub(crate) mod seed;
mod step;
mod variant;

pub(crate) use self::annotations::{Annotations, Mean, Measured};
pub use self::annotations::{Note, TurnTimes};
pub(crate) use self::book::{Advance, Book, BookSpec, Order};
pub(crate) use self::foreign::{ForeignGame, MAX_PLIES, Moves, book_plies, winner_of};
pub(crate) use self::kriegspiel::{LonePlayer, brier_by_phase};
pub(crate) use self::open::{
    Adjudication, DrawAdjudication, ResignAdjudication, TablebaseRule, Tablebases, Verdicts,
    largest_whole_set,
};
pub use self::opening::Opening;
pub(crate) use self::players::{
    Barrier, CustomSlot, External, PlayerFactory, PlayerKind, SearchLimits, StoredPlayer,
    TimeControl, Variable,
};
pub use self::players::{CustomPlayer, EngineConfig, TextPlayer, TextPosition};
pub(crate) use self::positions::read_start;
pub(crate) use self::pv::{FlawKind, PvFlaw};
pub use self::record::{Game, Record, Tally};
pub use self::review::Phase;
pub(crate) use self::review::{Review, Turn};
pub(crate) use self::scheduled::Measures;
pub use self::scheduled::{Conditions, ScheduledGame};
pub use self::step::Step;
pub use self::variant::Variant;
