//! `match`: a tournament that is given in fastchess's flags, and told in its lines.

mod engines;
mod flags;
mod pgn_file;
mod pgn_scan;
mod play;
mod scoreboard;
mod translate;
mod unused;

use std::path::PathBuf;
use std::time::{SystemTime, UNIX_EPOCH};

use kriegbench_notation::Notation;
use kriegbench_stats::Sprt;

pub use self::play::{End, Event, MatchResult, play};
pub use self::scoreboard::Scoreboard;
use crate::config::Config;

/// A tournament as `kriegbench match` was given it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Match {
    /// The tournament.
    pub config: Config,
    /// The games to play. With `-games 1` that may leave the last pair half played.
    pub games: u64,
    /// The games to play at once.
    pub concurrency: usize,
    /// The test that may end it early.
    pub sprt: Option<Sprt>,
    /// Whether results are counted in pairs.
    pub is_pentanomial: bool,
    /// The pairs, or else the games, between two printings of the score. 0 for none.
    pub rating_interval: u64,
    /// Whether it goes on after an engine has crashed or stalled.
    pub recovers: bool,
    /// Where its games go as PGN.
    pub pgn: Option<PgnOut>,
    /// The PGN tag `Event`.
    pub event: Option<String>,
    /// The PGN tag `Site`.
    pub site: Option<String>,
    /// The run's folder, if one is named.
    pub folder: Option<PathBuf>,
    /// What was given and has no effect. This is no part of the promised interface.
    #[doc(hidden)]
    pub warnings: Vec<String>,
}

/// What `-pgnout` asks for.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PgnOut {
    /// The file.
    pub path: PathBuf,
    /// How its moves are written.
    pub notation: Notation,
    /// Whether what it holds is kept.
    pub appends: bool,
    /// Whether scores and times are left out.
    pub is_minimal: bool,
}

/// The folder of the run of `given`: the one that it names, or else a new one.
pub fn folder_of(given: &Match) -> PathBuf {
    given.folder.clone().unwrap_or_else(|| {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
        PathBuf::from(format!("results/match-{now}-{}", std::process::id()))
    })
}
