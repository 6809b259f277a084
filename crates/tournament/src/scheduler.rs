//! Plays a run's missing games on a pool of threads, and stores them in schedule order.
//!
//! Each worker draws the next game, plays it and hands it in, so no list of games is ever made.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::game::Book;
use crate::game::PlayerFactory;
use crate::journal::{Writer, line};
use crate::schedule::Slot;
use crate::{Config, Error, Fixture, Game, Progress, Run, Tournament, folder, seed};

/// How often the journal is flushed and progress is shown.
const TICK: Duration = Duration::from_millis(100);

/// How often the journal is forced onto the disk. This bounds what a power cut can cost.
const SYNC_INTERVAL: Duration = Duration::from_secs(10);
/// How many games each thread may finish while an earlier one is still being played. This bounds
/// the memory, and what `kill -9` can cost.
const LEAD_PER_THREAD: u64 = 128;

/// Is told of each game as a run goes. Games are numbered from 1, in schedule order.
pub trait Follower: Send {
    /// A game between these engines, White's first, is about to start.
    fn started(&mut self, number: u64, names: [&str; 2]);

    /// A game is in the journal. Breaking sets the stop flag.
    fn stored(&mut self, number: u64, game: &Game) -> ControlFlow<()>;
}

#[derive(Clone, Copy)]
struct Scheduled {
    pair: u64,
    slot: Slot,
    /// Its place in the whole schedule, from 0.
    index: u64,
}

struct Finished {
    scheduled: Scheduled,
    game: Game,
    line: String,
}

/// All that the workers share.
struct Desk<'a> {
    missing: Box<dyn Iterator<Item = Result<Scheduled, Error>> + Send + 'a>,
    /// Games get tickets in schedule order. Those below `stored` are in the journal.
    issued: u64,
    stored: u64,
    waiting: BTreeMap<u64, Finished>,
    run: &'a Run,
    writer: &'a mut Writer,
    progress: &'a mut Progress,
    follower: Option<&'a mut dyn Follower>,
    stop: &'a AtomicBool,
    workers: usize,
    /// The workers that wait for a slow game, and need waking.
    held_back: usize,
    failure: Option<Error>,
    is_closed: bool,
    /// Once the follower has seen enough, no more is stored, so the threads leave no trace.
    has_enough: bool,
}

impl Desk<'_> {
    fn store(&mut self, Finished { scheduled, game, line }: &Finished) -> Result<(), Error> {
        if self.has_enough {
            return Ok(());
        }
        self.run.store_fault(game)?;
        self.writer.append(line)?;
        self.progress.count(scheduled.slot, game.record.outcome);
        if let Some(follower) = &mut self.follower {
            // The follower may pass the game on, and must never be ahead of the journal.
            self.writer.flush()?;
            self.has_enough = follower.stored(scheduled.index + 1, game).is_break();
            self.stop.fetch_or(self.has_enough, Ordering::Relaxed);
        }
        if game.record.outcome.ending.is_forfeit() { self.check_faults(Some(game)) } else { Ok(()) }
    }

    fn check_faults(&self, latest: Option<&Game>) -> Result<(), Error> {
        if !self.progress.has_too_many_faults(self.run.config().max_fault_share()) {
            return Ok(());
        }
        let Progress { faults, stored, .. } = *self.progress;
        let latest =
            latest.and_then(|game| self.run.fault(game)).map(|fault| fault.trim_end().to_owned());
        Err(Error::TooManyFaults {
            faults,
            games: stored,
            folder: self.run.folder.join(folder::FAULTS),
            latest,
        })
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
            self.stop.store(true, Ordering::Relaxed);
        }
    }
}

struct Scheduler<'a> {
    config: &'a Config,
    book: Option<&'a Book>,
    stop: &'a AtomicBool,
    max_lead: u64,
    desk: Mutex<Desk<'a>>,
    changed: Condvar,
}

pub(crate) fn play(
    tournament: &mut Tournament,
    threads: usize,
    stop: &AtomicBool,
    follower: Option<&mut dyn Follower>,
    mut watch: impl FnMut(&Progress),
) -> Result<(), Error> {
    let Tournament { run, writer, progress, book } = tournament;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    let (workers, sync) = (pool.current_num_threads(), writer.syncer()?);
    let desk = Desk {
        missing: Box::new(missing_games(run)),
        issued: 0,
        stored: 0,
        waiting: BTreeMap::new(),
        run,
        writer,
        progress,
        follower: follower.map(|follower| follower as _),
        stop,
        workers,
        held_back: 0,
        failure: None,
        is_closed: false,
        has_enough: false,
    };
    desk.check_faults(None)?;
    let max_lead = LEAD_PER_THREAD * workers as u64;
    let scheduler = Scheduler {
        config: run.config(),
        book: book.as_ref(),
        stop,
        max_lead,
        desk: Mutex::new(desk),
        changed: Condvar::new(),
    };
    pool.in_place_scope(|scope| {
        scope.spawn_broadcast(|_, _| scheduler.work());
        let mut last_sync = Instant::now();
        while let Some(progress) = scheduler.tick() {
            watch(&progress);
            if last_sync.elapsed() >= SYNC_INTERVAL {
                // Outside the lock, so that no game waits for the disk.
                let synced = sync();
                scheduler.lock().note(synced);
                last_sync = Instant::now();
            }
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
    let (mut rounds, round_size) = (run.rounds().peekable(), config.round_size());
    config.own_pairs().map(u64::from).flat_map(move |pair| {
        while rounds.next_if(|round| matches!(round, Ok(round) if round.pair < pair)).is_some() {}
        let (stored, error) =
            match rounds.next_if(|round| !matches!(round, Ok(round) if round.pair > pair)) {
                Some(Ok(round)) => (round.entries, None),
                Some(Err(error)) => (Vec::new(), Some(Err(error))),
                None => (Vec::new(), None),
            };
        let is_missing = move |(_, slot): &(u64, Slot)| {
            stored.binary_search_by_key(slot, |entry| entry.slot).is_err()
        };
        error.into_iter().chain(
            (pair * round_size..)
                .zip(config.round(pair))
                .filter(is_missing)
                .map(move |(index, slot)| Ok(Scheduled { pair, slot, index })),
        )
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
        let engines = PlayerFactory::new(self.stop, None);
        let _shift = Shift(self);
        while let Some((ticket, scheduled)) = self.draw() {
            let played = self.play_one(scheduled, &engines);
            if matches!(played, Err(Error::Interrupted)) {
                break;
            }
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
        if let Some(follower) = &mut desk.follower {
            follower.started(
                scheduled.index + 1,
                scheduled.slot.engines().map(|engine| self.config.engines[engine].name.as_str()),
            );
        }
        Some((desk.issued - 1, scheduled))
    }

    fn play_one(&self, scheduled: Scheduled, pool: &PlayerFactory<'_>) -> Result<Finished, Error> {
        let (config, Scheduled { pair, slot, index }) = (self.config, scheduled);
        let conditions = Book::open(self.book, &config.conditions[slot.variant], pair, index);
        let (seed, engines) = (
            seed::of_pair(config.seed, conditions.variant, pair),
            slot.engines().map(|engine| &config.engines[engine]),
        );
        let record = Fixture { conditions, seed, engines, measures: config.measures }.play(pool)?;
        let game = Game { pair, names: engines.map(|entrant| entrant.name.clone()), record };
        Ok(Finished { scheduled, line: line::write(&game), game })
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
