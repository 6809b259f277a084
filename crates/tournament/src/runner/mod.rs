//! Playing a schedule into a store.
//!
//! Worker threads play and format the games. The thread that calls [`Tournament::play`] does all
//! that must happen in order: it appends to the journal, and tells the experiment.

mod cluster;
mod dispatch;
mod options;
mod pace;
pub mod parallel;
mod pilot;
mod progress;
mod queue;
pub mod reuse;
mod scheduler;
mod sink;
mod tournament;
mod worker;

pub use self::cluster::Cluster;
pub use self::options::{PlayOptions, Rendered};
pub use self::pace::{Cost, Pace};
pub use self::pilot::{Pairing, Pilot, Timing};
pub use self::progress::{Leader, Progress};
pub use self::reuse::Reuse;
pub use self::sink::Sink;
pub use self::tournament::{NewStage, Preview, Tournament};
