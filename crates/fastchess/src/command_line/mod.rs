//! From fastchess's flags to a [`Match`](crate::Match).

mod cutechess;
mod engines;
pub(crate) mod flags;
mod machine;
mod schedule;
pub(crate) mod shorthand;
mod translate;
mod unused;
