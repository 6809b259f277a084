//! Tools that need no run: the referee's console, the engine check and the server.

mod check;
mod console;
mod server;
mod test_games;

pub(crate) use self::check::check_engine;
pub(crate) use self::console::RefereeConsole;
pub use self::server::Server;
