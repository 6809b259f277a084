//! Both ends of UCI and of its Kriegspiel extension: engines in other processes as players, and
//! any player as an engine. `docs/protocol.md` describes the protocol.

mod client;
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

pub use engine::{Engine, StartError};
pub use pool::{Dialect, EnginePool};
pub use program::Program;
pub use server::{PlayerFactory, ServedGame, serve};
pub use transcript::{Log, redact};
pub use watch::{Opened, Watch};

pub use self::protocol::shredder_fen;
pub use self::{
    engine::OptionError,
    search::{InfoLine, Search},
    supervision::Supervision,
};

/// Puts a line from an engine through each reader that such lines meet. It is for the fuzzer.
#[cfg(feature = "fuzzing")]
pub fn read_as_client(line: &str) {
    protocol::Info::default().update(line);
    InfoLine::read(line);
    protocol::read_belief(line);
    let _ = protocol::UciOption::read(line).map(|option| option.setoption_line("1"));
}
