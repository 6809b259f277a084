//! One game: its variant and conditions, its players, the two loops that play it, and its record.

mod adjudication;
mod annotations;
mod beliefs;
mod book;
mod clock;
mod code;
mod custom;
mod entrant;
mod factory;
mod fixture;
pub(crate) mod input;
mod kriegspiel;
mod open;
mod open_variant;
mod opening;
mod record;
mod replay;
pub(crate) mod seed;
mod variant;

pub(crate) use self::adjudication::{Adjudication, DrawOffer, Resignation};
pub(crate) use self::annotations::{Annotations, Mean, Measured};
pub use self::annotations::{Note, TurnTimes};
pub(crate) use self::book::{Advance, Book, BookSpec};
pub(crate) use self::custom::CustomSlot;
pub use self::custom::{CustomPlayer, TextPlayer, TextPosition};
pub use self::entrant::Entrant;
pub(crate) use self::entrant::{External, PlayerKind, SearchLimits, TimeControl};
pub(crate) use self::factory::PlayerFactory;
pub(crate) use self::fixture::Measures;
pub use self::fixture::{Conditions, Fixture};
pub use self::opening::Opening;
pub(crate) use self::opening::read_start;
pub use self::record::{Game, Record, Tally};
pub use self::replay::Step;
pub use self::variant::Variant;
