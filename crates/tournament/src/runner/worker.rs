//! A thread that takes one game after another from the queue, plays it and hands it in.

use std::path::Path;
use std::sync::atomic::Ordering;
use std::thread;
use std::time::{Duration, Instant};

use chrono::Utc;
use kriegbench_external::platform;
use kriegbench_game::{Book, Error, Game, PlayerFactory, ScheduledGame, seed};

use super::queue::{Finished, Job, Queue};
use super::{PlayOptions, Rendered};
use crate::config::Config;
use crate::store::Entry;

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
    pub(super) fn work(&self, queue: &Queue<'_>, cpus: Option<&Vec<usize>>) {
        let factory = self.options.players();
        let mut guard = WorkerGuard { queue, failure: None };
        let played = self.play_all(queue, cpus, &factory);
        guard.failure = played.err().filter(|error| !matches!(error, Error::Interrupted));
    }

    fn play_all(
        &self,
        queue: &Queue<'_>,
        cpus: Option<&Vec<usize>>,
        factory: &PlayerFactory<'_>,
    ) -> Result<(), Error> {
        if let Some(cpus) = cpus {
            platform::pin_thread(cpus).map_err(Error::io("set", Path::new("affinity")))?;
        }
        let mut next = queue.next_job(None, self.options.stop);
        while let Some(job) = next {
            next = queue.next_job(Some(self.play(job, factory)?), self.options.stop);
            if next.is_some() && !self.options.pause.is_zero() {
                self.rest();
            }
        }
        Ok(())
    }

    fn rest(&self) {
        const STOP_POLL: Duration = Duration::from_millis(50);
        let start = Instant::now();
        while let Some(left) = self.options.pause.checked_sub(start.elapsed())
            && !self.options.stop.load(Ordering::Relaxed)
        {
            thread::sleep(left.min(STOP_POLL));
        }
    }

    fn play(&self, job: Job, factory: &PlayerFactory<'_>) -> Result<Finished, Error> {
        let Job { ticket, index, pair, slot } = job;
        let config = self.config;
        let conditions = &config.conditions[slot.variant];
        let scheduled = ScheduledGame {
            conditions: Book::conditions_for_game(self.book, conditions, pair, index),
            seed: seed::of_pair(config.seed, config.variants[slot.variant], pair),
            engines: slot.engines().map(|engine| &config.engines[engine]),
            measures: config.measures,
        };
        let names = scheduled.engines.map(|engine| engine.name.clone());
        let start = Utc::now().timestamp();
        let mut game = Game { pair, names, record: scheduled.play(factory)? };
        let mut rendered = Rendered::default();
        if let Some(render) = self.options.render {
            game.record.annotations.dates = Some([start, Utc::now().timestamp()]);
            rendered = render(index, &game, &factory.take_searches());
        }
        Ok(Finished { ticket, entry: Entry::new(index, slot, game), rendered, fault_log: None })
    }
}
