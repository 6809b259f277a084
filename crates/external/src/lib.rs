//! Both ends of UCI and of its Kriegspiel extension: engines in other processes as players, and
//! any player as an engine. `docs/reference/protocol.md` describes the protocol.

mod client;
mod dialect;
mod engine;
pub mod platform;
mod pool;
mod process;
mod program;
mod protocol;
pub mod resources;
mod search;
mod server;
mod supervision;
pub mod suspension;
mod transcript;
mod watch;

pub use dialect::Dialect;
pub use engine::{Engine, OptionError, StartError};
pub use pool::EnginePool;
pub use program::Program;
pub use protocol::{InfoLine, shredder_fen};
pub use search::Search;
pub use server::{ServedEngine, ServedGame, serve};
pub use supervision::Supervision;
pub use transcript::{Log, redact};
pub use watch::{Opened, Watch};

/// Puts a line from an engine through each reader that such lines meet. It is for the fuzzer.
#[cfg(feature = "fuzzing")]
pub fn read_as_client(line: &str) {
    protocol::Info::default().update(line);
    protocol::read_belief(line);
    let _ = protocol::UciOption::read(line).map(|option| option.setoption_line("1"));
}
