//! From stored games to figures.

pub mod beliefs;
pub mod counts;
pub mod departures;
pub mod filter;
pub mod imported;
mod notable;
mod pairs;
pub mod repeats;
mod selection;
mod sequential;
pub mod standings;
mod stopped;
mod stored;
mod tables;
pub mod tabulator;
mod trials;
pub mod unpaired;
mod upsets;
pub mod warning;

pub use self::beliefs::{Beliefs, ReplayBlocker, ReplayedGame};
pub use self::counts::{PairCounts, Results};
pub use self::notable::notable_games;
pub use self::pairs::{AllPairs, Pair, PairStream, StopRule};
pub use self::repeats::{Fingerprint, Repeats};
pub use self::selection::{Order, Selection};
pub use self::sequential::SequentialTest;
pub use self::tables::{Pairing, Standing, Tables, VariantTables};
pub use self::trials::{Trial, Trials};
pub use self::upsets::Upsets;
pub use self::warning::{Warning, warnings_before_play};
