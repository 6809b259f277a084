//! All that the workers and the scheduler share: games to play going out, and events coming back.
//!
//! All that happens under its lock is finding the next missing game.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use kriegbench_game::Error;

use super::Rendered;
use crate::config::Slot;
use crate::store::Entry;

/// How many games each worker may finish while an earlier one is not yet stored. This bounds the
/// memory, and what `kill -9` can cost.
const LEAD_PER_WORKER: u64 = 128;

/// The events that are gathered before the scheduler is woken, unless one of them is urgent. Waking
/// a thread costs more than a short game.
const BATCH: usize = 32;

#[derive(Clone, Copy)]
pub(super) struct Job {
    /// The place among the games that are played now, from 0.
    pub(super) ticket: u64,
    /// The place in the whole schedule.
    pub(super) index: u64,
    pub(super) pair: u64,
    pub(super) slot: Slot,
}

pub(super) struct Finished {
    pub(super) ticket: u64,
    pub(super) entry: Entry,
    pub(super) rendered: Rendered,
    /// The log of a game that was forfeited on another machine.
    pub(super) fault_log: Option<String>,
}

pub(super) enum Event {
    Started(Job),
    Finished(Box<Finished>),
    Failed(Error),
}

/// Where the scheduler gets its games from.
pub(super) trait Source {
    /// Tells how many games are `stored`, and waits up to `patience` for events. `None` once no more
    /// can come.
    fn next_events(&mut self, stored: u64, patience: Duration) -> Option<Vec<Event>>;

    /// No further game is to be begun.
    fn close(&mut self);
}

struct Shared<'a> {
    jobs: Box<dyn Iterator<Item = Job> + Send + 'a>,
    issued: u64,
    /// The tickets below this are in the journal.
    stored: u64,
    events: Vec<Event>,
    workers: usize,
    /// The workers that wait because they are too far ahead.
    held_back: usize,
    is_urgent: bool,
    is_closed: bool,
}

pub(super) struct Queue<'a> {
    shared: Mutex<Shared<'a>>,
    max_lead: u64,
    /// Whether each start and each end of a game is passed on at once.
    is_live: bool,
    has_events: Condvar,
    has_room: Condvar,
}

impl<'a> Queue<'a> {
    pub(super) fn new(
        jobs: impl Iterator<Item = Job> + Send + 'a,
        workers: usize,
        is_live: bool,
    ) -> Self {
        let shared = Shared {
            jobs: Box::new(jobs),
            issued: 0,
            stored: 0,
            events: Vec::new(),
            workers,
            held_back: 0,
            is_urgent: false,
            is_closed: false,
        };
        Self {
            shared: Mutex::new(shared),
            max_lead: LEAD_PER_WORKER * workers as u64,
            is_live,
            has_events: Condvar::new(),
            has_room: Condvar::new(),
        }
    }

    fn lock(&self) -> MutexGuard<'_, Shared<'a>> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// For a worker: hands in its last game, if it has one, and takes the next.
    pub(super) fn next_job(&self, finished: Option<Finished>, stop: &AtomicBool) -> Option<Job> {
        let is_forfeit = |game: &Finished| game.entry.game.record.outcome.ending.is_forfeit();
        let is_urgent = self.is_live || finished.as_ref().is_some_and(is_forfeit);
        let finished = finished.map(|game| Event::Finished(Box::new(game)));

        let mut shared = self.lock();
        shared.events.extend(finished);
        while !shared.is_closed && shared.issued - shared.stored >= self.max_lead {
            self.wake_scheduler(&mut shared);
            shared.held_back += 1;
            shared = self.has_room.wait(shared).unwrap_or_else(PoisonError::into_inner);
            shared.held_back -= 1;
        }
        if shared.is_closed || stop.load(Ordering::Relaxed) {
            return None;
        }
        let job = shared.jobs.next()?;
        shared.issued += 1;
        if self.is_live {
            shared.events.push(Event::Started(job));
        }
        if is_urgent || shared.events.len() >= BATCH {
            self.wake_scheduler(&mut shared);
        }
        Some(job)
    }

    fn wake_scheduler(&self, shared: &mut Shared<'_>) {
        if !shared.is_urgent && !shared.events.is_empty() {
            shared.is_urgent = true;
            self.has_events.notify_one();
        }
    }

    /// For a worker: it takes no more games. It leaves only when the games have run out or the run
    /// cannot go on, so the others take none either.
    pub(super) fn leave(&self, failure: Option<Error>) {
        let mut shared = self.lock();
        shared.events.extend(failure.map(Event::Failed));
        shared.workers -= 1;
        shared.is_urgent = true;
        self.has_events.notify_one();
        drop(shared);
        self.close();
    }

    pub(super) fn close(&self) {
        self.lock().is_closed = true;
        self.has_room.notify_all();
    }
}

impl Source for &Queue<'_> {
    fn close(&mut self) {
        Queue::close(self);
    }

    fn next_events(&mut self, stored: u64, patience: Duration) -> Option<Vec<Event>> {
        let mut shared = self.lock();
        if shared.held_back > 0 && stored > shared.stored {
            self.has_room.notify_all();
        }
        shared.stored = stored;
        if shared.workers == 0 && shared.events.is_empty() {
            return None;
        }
        let waited =
            self.has_events.wait_timeout_while(shared, patience, |shared| !shared.is_urgent);
        let (mut shared, _) = waited.unwrap_or_else(PoisonError::into_inner);
        shared.is_urgent = false;
        Some(std::mem::take(&mut shared.events))
    }
}
