//! Where two engines that have heard the same things first attempt different ones, and after what.
//! `diff`, a gate and `explain` all find that here.
//!
//! Each attempt is one observation. An event may be that attempt itself, or have come since the
//! engine's last one, within 2 plies, within 8, or earlier in the game. A departure is held against
//! the attempts at the same move number, and again against those as many moves after the opening. So
//! a change that acts late in a game does not blame the events that come late.

mod comparison;
mod coverage;
mod flaw;
mod recent;

pub use self::comparison::{Cause, Comparer, Departure, Departures, MAX_DEPARTURES};
pub use self::coverage::{Coverage, Maker};
pub use self::flaw::{Flaw, FlawKind};
