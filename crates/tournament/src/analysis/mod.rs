//! From stored games to figures.

pub(crate) mod beliefs;
mod counts;
pub(crate) mod explanation;
pub(crate) mod imported;
mod pairs;
pub(crate) mod rate;
mod repeats;
mod sequential;
mod standings;
mod stopped;
mod tables;
mod tabulator;
mod warning;

pub use self::beliefs::{Beliefs, ReplayBlocker, ReplayedGame};
pub(crate) use self::counts::PairCounts;
pub use self::counts::Results;
pub(crate) use self::pairs::{AllPairs, Pair, PairStream, StopRule};
pub use self::rate::RateOptions;
pub(crate) use self::repeats::{Fingerprint, Repeats};
pub(crate) use self::sequential::SequentialTest;
pub(crate) use self::tables::Summary;
pub use self::tables::{Pairing, Standing, VariantTables};
pub use self::warning::Warning;
pub(crate) use self::warning::warnings_before_play;
