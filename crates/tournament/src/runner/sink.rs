//! Who is told of a run's games as it goes.

use std::ops::ControlFlow;

use kriegbench_game::Game;

use super::{Progress, Rendered};
use crate::analysis::{PairStream, StopRule};
use crate::store::Entry;

/// Gets the games of a run in schedule order: those that were stored before, and between them those
/// that are played now. Breaking ends the play, and no later game is stored.
pub trait Sink {
    /// A game that was stored before this play began.
    fn earlier(&mut self, entry: Entry) -> ControlFlow<()>;

    /// A game that has just been stored, with what was rendered of it.
    fn played(&mut self, entry: Entry, _rendered: Rendered) -> ControlFlow<()> {
        self.earlier(entry)
    }

    /// The game with this index has started. Only a live sink is told.
    fn started(&mut self, _index: u64, _names: [&str; 2]) {}

    /// The game with this index has ended. It may wait for earlier ones, and may never be stored.
    fn finished(&mut self, _index: u64, _game: &Game, _rendered: &Rendered) {}

    /// Is called several times a second.
    fn tick(&mut self, _progress: &Progress) {}
}

/// Passes the games on to a library user.
pub(super) struct ToObserver<'a, W> {
    pub(super) observer: Option<&'a mut dyn FnMut(&Game)>,
    pub(super) watch: W,
}

impl<W: FnMut(&Progress)> Sink for ToObserver<'_, W> {
    fn earlier(&mut self, _: Entry) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    fn played(&mut self, entry: Entry, _: Rendered) -> ControlFlow<()> {
        if let Some(observer) = &mut self.observer {
            observer(&entry.game);
        }
        ControlFlow::Continue(())
    }

    fn tick(&mut self, progress: &Progress) {
        (self.watch)(progress);
    }
}

/// Passes the games on to the stream of pairs, until its rule has seen enough.
pub(super) struct ToPairs<'a, R, W> {
    pub(super) pairs: &'a mut PairStream<R>,
    pub(super) watch: W,
}

impl<R: StopRule, W: FnMut(&Progress, &R)> Sink for ToPairs<'_, R, W> {
    fn earlier(&mut self, entry: Entry) -> ControlFlow<()> {
        self.pairs.push(entry);
        if self.pairs.rule.has_seen_enough() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    fn tick(&mut self, progress: &Progress) {
        (self.watch)(progress, &self.pairs.rule);
    }
}
