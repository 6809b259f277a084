//! How games are to be played.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use kriegbench_external::{Log, Search, Supervision};
use kriegbench_game::{Error, Game, PlayerFactory};
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::Cluster;
use crate::config::Config;

/// What a worker makes of a game while it still has the engines' searches.
#[derive(Default)]
pub struct Rendered {
    pub pgn: Option<String>,
    pub warnings: Vec<String>,
}

/// It is given a game's index, the game and its searches.
pub(crate) type Render<'a> = &'a (dyn Fn(u64, &Game, &[Search]) -> Rendered + Sync);

#[derive(Clone, Copy)]
pub struct PlayOptions<'a> {
    pub threads: usize,
    pub stop: &'a AtomicBool,
    /// The sink gets the games that were stored before from this index on.
    pub earlier_from: u64,
    /// Whether the sink passes games on to the outside. It then hears of each at once, and is never
    /// ahead of the journal's file.
    pub is_live: bool,
    /// Is called for each game by the worker that played it.
    pub render: Option<Render<'a>>,
    pub supervision: Supervision,
    /// Gets the lines of external engines.
    pub log: Option<&'a Log>,
    /// How long a worker rests between its games.
    pub pause: Duration,
    /// What each engine calls itself, if the caller has started them. They need no probe then.
    pub id_names: Option<&'a [Option<String>]>,
    /// Plays the games of the schedule in the place of the threads.
    pub cluster: Option<&'a Cluster>,
}

impl<'a> PlayOptions<'a> {
    pub fn new(threads: usize, stop: &'a AtomicBool) -> Self {
        Self {
            threads,
            stop,
            earlier_from: 0,
            is_live: false,
            render: None,
            supervision: Supervision::default(),
            log: None,
            pause: Duration::ZERO,
            id_names: None,
            cluster: None,
        }
    }

    /// The threads that play the games of `config`, and the CPUs of each if it pins them.
    pub(super) fn thread_pool(
        &self,
        config: &Config,
    ) -> Result<(ThreadPool, Vec<Vec<usize>>), Error> {
        let cpus = config.affinity.shares(&config.engines)?;
        // 0 is no limit in either, and leaves the count to rayon if both are so.
        let count = match (self.threads, cpus.len()) {
            (count, 0) | (0, count) => count,
            (wanted, shares) => wanted.min(shares),
        };
        Ok((ThreadPoolBuilder::new().num_threads(count).build()?, cpus))
    }

    /// A set of players for one thread.
    pub(super) fn players(&self) -> PlayerFactory<'a> {
        PlayerFactory::new(self.stop, self.log.cloned()).with_supervision(self.supervision)
    }
}
