//! Plays a run's missing games on a pool of threads, and stores them in schedule order.
//!
//! Each worker draws the next game, plays it and hands it in, so no list of games is ever made.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use kriegbench_board::Outcome;

use crate::journal::{Writer, line};
use crate::schedule::Slot;
use crate::{Config, Error, Fixture, Progress, Run, seed};

/// How often the journal is flushed and progress is shown.
const TICK: Duration = Duration::from_millis(100);

/// How many games each thread may finish while an earlier one is still being played. This bounds
/// the memory, and what `kill -9` can cost.
const LEAD_PER_THREAD: u64 = 128;

/// A game's pair number and its place in that round.
type Scheduled = (u64, Slot);

struct Finished {
    slot: Slot,
    outcome: Outcome,
    line: String,
}

/// All that the workers share.
struct Desk<'a> {
    missing: Box<dyn Iterator<Item = Result<Scheduled, Error>> + Send + 'a>,
    /// Games get tickets in schedule order. Those below `stored` are in the journal.
    issued: u64,
    stored: u64,
    waiting: BTreeMap<u64, Finished>,
    writer: &'a mut Writer,
    progress: &'a mut Progress,
    workers: usize,
    /// The workers that wait for a slow game, and need waking.
    held_back: usize,
    failure: Option<Error>,
    is_closed: bool,
}

impl Desk<'_> {
    fn store(&mut self, game: &Finished) -> Result<(), Error> {
        self.writer.append(&game.line)?;
        self.progress.count(game.slot, game.outcome);
        Ok(())
    }

    fn hand_in(&mut self, ticket: u64, game: Finished) -> Result<(), Error> {
        self.waiting.insert(ticket, game);
        while self.failure.is_none()
            && let Some(next) = self.waiting.remove(&self.stored)
        {
            self.store(&next)?;
            self.stored += 1;
        }
        Ok(())
    }

    fn note(&mut self, result: Result<(), Error>) {
        if let Err(error) = result {
            self.failure.get_or_insert(error);
            self.is_closed = true;
        }
    }
}

struct Scheduler<'a> {
    config: &'a Config,
    stop: &'a AtomicBool,
    max_lead: u64,
    desk: Mutex<Desk<'a>>,
    changed: Condvar,
}

pub(crate) fn play(
    run: &Run,
    writer: &mut Writer,
    progress: &mut Progress,
    threads: usize,
    stop: &AtomicBool,
    mut watch: impl FnMut(&Progress),
) -> Result<(), Error> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    let workers = pool.current_num_threads();
    let desk = Desk {
        missing: Box::new(missing_games(run)),
        issued: 0,
        stored: 0,
        waiting: BTreeMap::new(),
        writer,
        progress,
        workers,
        held_back: 0,
        failure: None,
        is_closed: false,
    };
    let max_lead = LEAD_PER_THREAD * workers as u64;
    let scheduler = Scheduler {
        config: run.config(),
        stop,
        max_lead,
        desk: Mutex::new(desk),
        changed: Condvar::new(),
    };
    pool.in_place_scope(|scope| {
        scope.spawn_broadcast(|_, _| scheduler.work());
        while let Some(progress) = scheduler.tick() {
            watch(&progress);
        }
    });

    let mut desk = scheduler.lock();
    if let Some(error) = desk.failure.take() {
        return Err(error);
    }
    // After a stop, these come behind games that were given up.
    std::mem::take(&mut desk.waiting).values().try_for_each(|game| desk.store(game))
}

/// The schedule less the journal. Both come in order, so they are walked side by side.
fn missing_games(run: &Run) -> impl Iterator<Item = Result<Scheduled, Error>> + Send {
    let config = run.config();
    let mut rounds = run.rounds().peekable();
    (0..config.pairs).flat_map(move |pair| {
        let (stored, error) =
            match rounds.next_if(|round| !matches!(round, Ok(round) if round.pair > pair)) {
                Some(Ok(round)) => (round.entries, None),
                Some(Err(error)) => (Vec::new(), Some(Err(error))),
                None => (Vec::new(), None),
            };
        let is_missing =
            move |slot: &Slot| stored.binary_search_by_key(slot, |entry| entry.slot).is_err();
        error.into_iter().chain(config.round().filter(is_missing).map(move |slot| Ok((pair, slot))))
    })
}

impl<'a> Scheduler<'a> {
    fn lock(&self) -> MutexGuard<'_, Desk<'a>> {
        self.desk.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits a moment and flushes the journal. `None` once all workers have left.
    fn tick(&self) -> Option<Progress> {
        let waited = self.changed.wait_timeout_while(self.lock(), TICK, |desk| desk.workers > 0);
        let mut desk = waited.unwrap_or_else(PoisonError::into_inner).0;
        let flushed = desk.writer.flush();
        desk.note(flushed);
        (desk.workers > 0).then(|| desk.progress.clone())
    }

    fn work(&self) {
        let _shift = Shift(self);
        while let Some((ticket, scheduled)) = self.draw() {
            let Some(played) = self.play_one(scheduled).transpose() else { break };
            let mut desk = self.lock();
            let stored = played.and_then(|game| desk.hand_in(ticket, game));
            desk.note(stored);
            if desk.held_back > 0 {
                self.changed.notify_all();
            }
        }
    }

    fn draw(&self) -> Option<(u64, Scheduled)> {
        let mut desk = self.lock();
        desk.held_back += 1;
        let is_too_far_ahead =
            |desk: &mut Desk<'_>| !desk.is_closed && desk.issued - desk.stored >= self.max_lead;
        desk =
            self.changed.wait_while(desk, is_too_far_ahead).unwrap_or_else(PoisonError::into_inner);
        desk.held_back -= 1;
        if desk.is_closed || self.stop.load(Ordering::Relaxed) {
            return None;
        }
        let scheduled = desk.missing.next()?.map_err(|error| desk.note(Err(error))).ok()?;
        desk.issued += 1;
        Some((desk.issued - 1, scheduled))
    }

    fn play_one(&self, (pair, slot): Scheduled) -> Result<Option<Finished>, Error> {
        let conditions = &self.config.conditions[slot.variant];
        let entrants = slot.engines().map(|engine| &self.config.engines[engine]);
        let seed = seed::of_pair(self.config.seed, conditions.variant, pair);
        let engines = entrants.map(|entrant| entrant.settings);
        let fixture = Fixture { conditions, seed, engines, scores_beliefs: self.config.brier };
        Ok(fixture.play(self.stop)?.map(|record| Finished {
            slot,
            outcome: record.outcome,
            line: line::write(pair, entrants.map(|entrant| entrant.name.as_str()), &record),
        }))
    }
}

/// Signs a worker off however it leaves, so that nobody waits for a game that will not come.
struct Shift<'s, 'a>(&'s Scheduler<'a>);

impl Drop for Shift<'_, '_> {
    fn drop(&mut self) {
        let mut desk = self.0.lock();
        desk.workers -= 1;
        desk.is_closed = true;
        self.0.changed.notify_all();
    }
}
