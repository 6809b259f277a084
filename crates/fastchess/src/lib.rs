//! `match`: a tournament that is given in fastchess's flags, and told in its lines.

mod cutechess;
mod engines;
mod files;
mod flags;
mod log;
mod machine;
mod open;
mod output;
mod pgn_file;
mod pgn_scan;
mod play;
pub mod report;
mod schedule;
mod scoreboard;
mod shorthand;
mod standings;
mod translate;
mod unused;
mod warnings;

use std::path::PathBuf;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use kriegbench_external::Supervision;
pub use kriegbench_external::{InfoLine, Search};
use kriegbench_game::Advance;
use kriegbench_notation::Notation;
use kriegbench_stats::Sprt;
use kriegbench_tournament::Config;
use kriegbench_tournament::analysis::Warning;

pub use self::open::{Identity, open};
pub use self::output::{Comments, Output};
pub use self::play::{End, Event, MatchResult, Played, play};
pub use self::scoreboard::Scoreboard;
pub use self::standings::{Standing, Standings};

/// A tournament as `kriegbench match` was given it.
#[derive(Clone, Debug)]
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
    /// What was given and has no effect.
    pub warnings: Vec<String>,
    /// What else it prints and writes.
    pub output: Output,
    /// What each engine is, once the match is open.
    pub identities: Vec<Identity>,
    /// The `Warning;` lines about options, once the match is open.
    option_warnings: Vec<String>,
    /// The games that a pairing plays on one opening.
    games_per_round: u64,
    supervision: Supervision,
    pause: Duration,
    /// The flags with which it can be resumed.
    arguments: Vec<String>,
}

impl Match {
    /// A warning of its run, as far as it holds for the match, which may leave the last game unplayed.
    pub fn warning(&self, warning: Warning) -> Option<Warning> {
        match (warning, &self.config.conditions[0].book) {
            (Warning::ShortBook { needed, available }, Some(book))
                if book.advance == Advance::Game =>
            {
                let needed = needed.min(self.games);
                (needed > available).then_some(Warning::ShortBook { needed, available })
            }
            (warning, _) => Some(warning),
        }
    }
}

/// What `-pgnout` asks for.
#[derive(Clone, Debug)]
pub struct PgnOut {
    /// The file.
    pub path: PathBuf,
    /// How its moves are written.
    pub notation: Notation,
    /// Whether what it holds is kept.
    pub appends: bool,
    /// Whether scores and times are left out.
    pub is_minimal: bool,
    /// What the comments have besides.
    pub comments: Comments,
}

/// The folder of the run of `given`: the one that it names, or else a new one.
pub fn folder_of(given: &Match) -> PathBuf {
    given.folder.clone().unwrap_or_else(|| {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
        PathBuf::from(format!("results/match-{now}-{}", std::process::id()))
    })
}
