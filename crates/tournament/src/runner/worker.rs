//! A thread that takes one game after another from the queue, plays it and hands it in.

use super::PlayOptions;
use super::queue::{Finished, Job, Queue};
use crate::config::Config;
use crate::error::Error;
use crate::game::{Book, Fixture, Game, PlayerFactory, seed};
use crate::store::Entry;

/// What every worker needs to play a game.
pub(super) struct Worker<'a> {
    pub(super) config: &'a Config,
    pub(super) book: Option<&'a Book>,
    pub(super) options: &'a PlayOptions<'a>,
}

/// Signs a worker off however it leaves, so that nobody waits for a game that will not come.
struct WorkerGuard<'q, 'a> {
    queue: &'q Queue<'a>,
    failure: Option<Error>,
}

impl Drop for WorkerGuard<'_, '_> {
    fn drop(&mut self) {
        self.queue.leave(self.failure.take());
    }
}

impl Worker<'_> {
    pub(super) fn work(&self, queue: &Queue<'_>) {
        let factory = PlayerFactory::new(self.options.stop, None);
        let mut guard = WorkerGuard { queue, failure: None };
        let mut finished = None;
        while let Some(job) = queue.next_job(finished.take(), self.options.stop) {
            match self.play(job, &factory) {
                Ok(game) => finished = Some(game),
                Err(Error::Interrupted) => break,
                Err(error) => {
                    guard.failure = Some(error);
                    break;
                }
            }
        }
    }

    fn play(&self, job: Job, factory: &PlayerFactory<'_>) -> Result<Finished, Error> {
        let Job { ticket, index, pair, slot } = job;
        let config = self.config;
        let fixture = Fixture {
            conditions: Book::conditions_for_game(
                self.book,
                &config.conditions[slot.variant],
                pair,
                index,
            ),
            seed: seed::of_pair(config.seed, config.variants[slot.variant], pair),
            engines: slot.engines().map(|engine| &config.engines[engine]),
            measures: config.measures,
        };
        let names = fixture.engines.map(|entrant| entrant.name.clone());
        let game = Game { pair, names, record: fixture.play(factory)? };
        // A game that cannot be rendered is stored all the same, and its sink finds out why.
        let text = self.options.render.and_then(|render| render(&game).ok());
        Ok(Finished { ticket, entry: Entry::new(index, slot, game), text })
    }
}
