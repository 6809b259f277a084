//! How games are to be played.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use kriegbench_external::{Log, Search, Supervision};
use kriegbench_game::{Game, PlayerFactory};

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
        }
    }

    /// A set of players for one thread.
    pub(super) fn players(&self) -> PlayerFactory<'a> {
        PlayerFactory::new(self.stop, self.log.cloned()).with_supervision(self.supervision)
    }
}
