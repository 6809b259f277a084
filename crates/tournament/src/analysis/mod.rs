//! From stored games to figures.

pub(crate) mod beliefs;
mod caveat;
mod counts;
#[doc(hidden)]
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

pub use self::beliefs::{Beliefs, Obstacle, ReplayedGame};
pub use self::caveat::Caveat;
pub(crate) use self::caveat::caveats_before_play;
pub(crate) use self::counts::PairCounts;
pub use self::counts::Results;
pub(crate) use self::pairs::{AllPairs, Pair, PairStream, StopRule};
pub use self::rate::RateOptions;
pub(crate) use self::repeats::{Fingerprint, Repeats};
pub(crate) use self::sequential::SequentialTest;
pub(crate) use self::tables::Summary;
pub use self::tables::{Pairing, Standing, VariantTables};
