//! How closely a pool watches its engines.

use std::time::Duration;

/// What a pool does besides playing. None of it changes a game of engines that behave. A program's
/// own `timeout` comes before each limit here.
#[derive(Clone, Copy, Debug, Default)]
pub struct Supervision {
    /// Whether all that an engine says in the searches of a perfect-information game is kept.
    pub keeps_searches: bool,
    /// Whether a search that has no clock may take any time.
    pub waits_for_searches: bool,
    /// The limit on the wait for `uciok`.
    pub startup: Option<Duration>,
    /// The limit on the wait for `readyok` after `ucinewgame`.
    pub new_game: Option<Duration>,
    /// The limit on any other wait for `readyok`.
    pub ping: Option<Duration>,
}
