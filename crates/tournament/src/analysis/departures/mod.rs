//! Where two engines that have heard the same things first attempt different ones, and after what.
//! `diff`, a gate and `explain` all find that here. `docs/diff.md` has the method.

mod comparison;
mod coverage;
mod flaw;
mod recent;

pub use self::comparison::{Cause, Comparer, Departure, Departures, MAX_DEPARTURES};
pub use self::coverage::{Coverage, Maker};
pub use self::flaw::{Flaw, FlawKind};
