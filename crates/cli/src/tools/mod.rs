//! Tools that need no run: the converter, the referee's console, the engine check and the server.

mod check;
mod console;
mod convert;
mod server;

pub use self::check::{Finding, check_engine, check_engine_under};
pub use self::console::{ConsoleNotice, RefereeConsole};
pub use self::convert::Converter;
pub use self::server::Server;
