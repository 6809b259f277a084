//! Tools that need no run: the converter, the referee's console, the engine check and the server.

mod check;
mod console;
mod convert;
mod server;

pub(crate) use self::check::{Check, check_engine};
pub(crate) use self::console::{ConsoleNotice, RefereeConsole};
pub(crate) use self::convert::Converter;
pub use self::server::Server;
