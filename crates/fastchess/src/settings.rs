//! What a match was asked to do.

use std::path::PathBuf;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use kriegbench_external::Supervision;
use kriegbench_game::Advance;
use kriegbench_stats::Sprt;
use kriegbench_tournament::Config;
use kriegbench_tournament::analysis::Warning;

use crate::identity::Identity;
use crate::output::{Output, PgnOut};

/// A tournament as `kriegbench match` was given it.
#[derive(Clone, Debug)]
pub struct Match {
    pub config: Config,
    /// The games to play. With `-games 1` that may leave the last pair half played.
    pub(crate) games: u64,
    pub(crate) concurrency: usize,
    /// The test that may end it early.
    pub(crate) sprt: Option<Sprt>,
    /// Whether results are counted in pairs.
    pub(crate) is_pentanomial: bool,
    /// The pairs, or else the games, between two printings of the score. 0 for none.
    pub(crate) rating_interval: u64,
    /// Whether it goes on after an engine has crashed or stalled.
    pub(crate) recovers: bool,
    pub(crate) pgn: Option<PgnOut>,
    pub(crate) event: Option<String>,
    pub(crate) site: Option<String>,
    /// The run's folder, if one is named.
    pub(crate) folder: Option<PathBuf>,
    /// Where its flags are saved, besides that folder.
    pub(crate) save_to: Option<PathBuf>,
    /// What was given and has no effect.
    pub warnings: Vec<String>,
    pub(crate) output: Output,
    /// What each engine is, once the match is open.
    pub(crate) identities: Vec<Identity>,
    /// The games that a pairing plays on one opening.
    pub(crate) games_per_round: u64,
    pub(crate) supervision: Supervision,
    pub(crate) pause: Duration,
    /// The flags with which it can be resumed.
    pub(crate) arguments: Vec<String>,
}

impl Match {
    /// The folder of its run: the one that it names, or else a new one.
    pub fn folder(&self) -> PathBuf {
        self.folder.clone().unwrap_or_else(|| {
            let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
            PathBuf::from(format!("results/match-{now}-{}", std::process::id()))
        })
    }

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
