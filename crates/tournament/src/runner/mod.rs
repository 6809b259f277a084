//! Playing a schedule into a store.
//!
//! Worker threads play and format the games. The thread that calls [`Tournament::play`] does all
//! that must happen in order: it appends to the journal, and tells the experiment.

mod progress;
mod queue;
pub mod reuse;
mod scheduler;
mod sink;
mod tournament;
mod worker;

pub use self::progress::{Leader, Progress};
pub use self::reuse::Reuse;
pub use self::scheduler::{PlayOptions, Rendered};
pub use self::sink::{Observer, Sink};
pub use self::tournament::{NewStage, Preview, Tournament};
