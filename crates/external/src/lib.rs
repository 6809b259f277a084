//! Both ends of UCI and of its Kriegspiel extension: engines in other processes as players, and
//! any player as an engine. `docs/protocol.md` describes the protocol.

mod client;
mod engine;
mod guardian;
mod pool;
mod process;
mod program;
mod protocol;
mod server;
mod transcript;

pub use engine::{Engine, StartError};
pub use pool::{Dialect, Pool};
pub use program::Program;
pub use server::{Roster, serve};
pub use transcript::Log;
