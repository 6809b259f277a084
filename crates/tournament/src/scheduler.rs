//! Plays a run's missing games on a pool of threads, and stores them in schedule order.
//!
//! Each worker draws the next game, plays it and hands it in, so no list of games is ever made.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use kriegbench_external::Pool;

use crate::book::Book;
use crate::journal::{Writer, line};
use crate::schedule::Slot;
use crate::{Config, Error, Fixture, Game, Progress, Run, Tournament, folder, seed};

/// How often the journal is flushed and progress is shown.
const TICK: Duration = Duration::from_millis(100);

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
}

impl Desk<'_> {
    fn store(&mut self, Finished { scheduled, game, line }: &Finished) -> Result<(), Error> {
        self.run.store_fault(game)?;
        self.writer.append(line)?;
        self.progress.count(scheduled.slot, game.record.outcome);
        if let Some(follower) = &mut self.follower {
            // The follower may pass the game on, and must never be ahead of the journal.
            self.writer.flush()?;
            self.stop
                .fetch_or(follower.stored(scheduled.index + 1, game).is_break(), Ordering::Relaxed);
        }
        if game.record.outcome.ending.is_forfeit() { self.check_faults(Some(game)) } else { Ok(()) }
    }

    fn check_faults(&self, latest: Option<&Game>) -> Result<(), Error> {
        if !self.progress.has_too_many_faults(self.run.config().max_fault_share) {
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
    let workers = pool.current_num_threads();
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
    let (mut rounds, round_size) = (run.rounds().peekable(), config.games() / config.pairs);
    (0..config.pairs).flat_map(move |pair| {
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
                .zip(config.round())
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
        let engines = Pool::new(self.stop, None);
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

    fn play_one(&self, scheduled: Scheduled, pool: &Pool<'_>) -> Result<Finished, Error> {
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
