//! One game, from its [`ScheduledGame`] to its [`Record`].
//!
//! A scheduled game names the [`Conditions`], the seed and the two [`EngineConfig`]s. The [`PlayerFactory`]
//! turns the engines into players, and one of two loops plays the game: `kriegspiel` with a
//! referee between the players, or `perfect_info` where both see the board.

mod annotations;
mod book;
mod conditions;
mod driver;
mod error;
mod event;
mod foreign;
mod game_loop;
pub mod input;
mod kriegspiel;
mod opening;
mod perfect_info;
mod perfect_info_variant;
mod players;
mod positions;
mod pv;
mod record;
mod review;
mod scheduled;
pub mod script;
pub mod seed;
mod step;
mod timeline;
mod variant;

pub use self::annotations::{Annotations, Mean, Measured, Note, PhaseBrier, TurnTimes};
pub use self::book::{Advance, Book, BookSpec, Order};
pub use self::conditions::{Conditions, Opening};
pub use self::error::Error;
pub use self::event::{Event, Events};
pub use self::foreign::{ForeignGame, MAX_PLIES, Moves, book_plies, winner_of};
pub use self::kriegspiel::{LonePlayer, brier_by_phase};
pub use self::opening::read_start;
pub use self::perfect_info::{
    Adjudication, DrawAdjudication, ResignAdjudication, TablebaseRule, Tablebases, Verdicts,
    largest_whole_set,
};
pub use self::players::{
    Barrier, CustomPlayer, CustomSlot, EngineConfig, External, PlayerFactory, PlayerKind,
    SearchLimits, StoredPlayer, TextPlayer, TextPosition, TimeControl, Variable,
};
pub use self::pv::{FlawKind, PvFlaw};
pub use self::record::{Game, Record, Tally};
pub use self::review::{Chance, Phase, Review, Turn};
pub use self::scheduled::{Measures, ScheduledGame};
pub use self::step::Step;
pub use self::timeline::Moment;
pub use self::variant::Variant;
