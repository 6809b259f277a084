//! Has the workers play a run's missing games, and stores those in schedule order.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use kriegbench_board::Color;
use kriegbench_game::{Book, Error, Game, PlayerFactory};

use super::dispatch::Dispatcher;
use super::queue::{Event, Finished, Job, Queue, Source};
use super::worker::Worker;
use super::{PlayOptions, Progress, Sink};
use crate::config::{Config, Schedule};
use crate::store::journal::Entries;
use crate::store::{ResultIndex, RunWriter};

/// How often the journal is flushed and progress is shown.
const TICK: Duration = Duration::from_millis(100);

/// How often the journal is forced onto the disk. This bounds what a power cut can cost.
const SYNC_INTERVAL: Duration = Duration::from_secs(10);

struct Scheduler<'a> {
    config: &'a Config,
    options: &'a PlayOptions<'a>,
    writer: &'a mut RunWriter,
    progress: &'a mut Progress,
    sink: &'a mut dyn Sink,
    /// The games that were stored before, and that the sink has not had yet.
    earlier: Entries,
    /// The games that wait for one with a lower ticket.
    waiting: BTreeMap<u64, Box<Finished>>,
    next_ticket: u64,
    /// Once the sink has seen enough, no more is stored, so that the journal does not depend on the
    /// number of threads.
    is_satisfied: bool,
}

pub(super) fn play(
    writer: &mut RunWriter,
    progress: &mut Progress,
    book: Option<&Book>,
    options: &PlayOptions<'_>,
    sink: &mut dyn Sink,
) -> Result<(), Error> {
    // The workers get copies of these, since the writer's change with each game.
    let config = writer.run.config().clone();
    let schedule = writer.run.journal.schedule.clone();
    let stored = writer.run.journal.results.clone();
    let mut jobs = missing_games(&config, &schedule, &stored).peekable();

    let mut scheduler = Scheduler {
        config: &config,
        options,
        earlier: writer.run.journal.entries_from(options.earlier_from),
        writer,
        progress,
        sink,
        waiting: BTreeMap::new(),
        next_ticket: 0,
        is_satisfied: false,
    };
    // The stored games may be all that the sink needs, and then no engine is started.
    scheduler.feed_earlier_before(jobs.peek().map_or(u64::MAX, |job| job.index))?;
    if scheduler.is_satisfied {
        return Ok(());
    }
    scheduler.check_faults(None)?;

    match options.cluster {
        Some(cluster) => {
            let manifest = scheduler.writer.run.manifest.clone();
            scheduler.follow(&mut Dispatcher::new(cluster, manifest, jobs))?;
        }
        None => {
            let (threads, cpus) = options.thread_pool(&config)?;
            // A thread that gets no game starts no engine.
            let busy_threads =
                missing_games(&config, &schedule, &stored).take(threads.current_num_threads());
            PlayerFactory::reserve(&config.engines, busy_threads.count())?;
            let queue = Queue::new(jobs, threads.current_num_threads(), options.is_live);
            let worker = Worker { config: &config, book, options };
            threads.in_place_scope(|scope| {
                scope.spawn_broadcast(|_, thread| worker.work(&queue, cpus.get(thread.index())));
                let _closer = Closer(&queue);
                let followed = scheduler.follow(&mut &queue);
                if followed.is_err() {
                    // The scope waits for the workers, so they must give up their games.
                    options.stop.store(true, Ordering::Relaxed);
                }
                followed
            })?;
        }
    }

    // After a stop, the finished games that follow an abandoned one are stored too.
    for game in std::mem::take(&mut scheduler.waiting).into_values() {
        scheduler.store(*game)?;
    }
    scheduler.feed_earlier_before(u64::MAX)
}

/// The schedule less the journal. It is walked as games are needed, so no list of them is made.
fn missing_games<'a>(
    config: &Config,
    schedule: &'a Schedule,
    stored: &'a ResultIndex,
) -> impl Iterator<Item = Job> + Send + use<'a> {
    let games = config
        .part
        .pairs(schedule.rounds())
        .flat_map(move |pair| schedule.round(pair).map(move |(index, slot)| (index, pair, slot)));
    let missing = games.filter(|&(index, ..)| stored.get(index).is_none());
    (0..).zip(missing).map(|(ticket, (index, pair, slot))| Job { ticket, index, pair, slot })
}

/// Closes the queue however the scheduler leaves, so that no worker waits for it.
struct Closer<'q, 'a>(&'q Queue<'a>);

impl Drop for Closer<'_, '_> {
    fn drop(&mut self) {
        self.0.close();
    }
}

impl Scheduler<'_> {
    /// Handles the workers' events until they have all left.
    fn follow(&mut self, source: &mut dyn Source) -> Result<(), Error> {
        let mut last_tick = Instant::now();
        let mut last_sync = Instant::now();
        while let Some(events) =
            source.next_events(self.next_ticket, TICK.saturating_sub(last_tick.elapsed()))
        {
            for event in events {
                self.handle(event)?;
            }
            if last_tick.elapsed() >= TICK {
                self.writer.note_opened_files()?;
                self.writer.flush()?;
                self.sink.tick(self.progress);
                last_tick = Instant::now();
            }
            if last_sync.elapsed() >= SYNC_INTERVAL {
                self.writer.sync()?;
                last_sync = Instant::now();
            }
            if self.is_satisfied {
                self.options.stop.store(true, Ordering::Relaxed);
            }
            if self.options.stop.load(Ordering::Relaxed) {
                source.close();
            }
        }
        Ok(())
    }

    fn handle(&mut self, event: Event) -> Result<(), Error> {
        match event {
            _ if self.is_satisfied => {}
            Event::Started(job) => {
                let name = |engine: usize| self.config.engines[engine].name.as_str();
                self.sink.started(job.index, job.slot.engines().map(name));
            }
            Event::Finished(game) => {
                self.sink.finished(game.entry.index, &game.entry.game, &game.rendered);
                self.waiting.insert(game.ticket, game);
                while let Some(next) = self.waiting.remove(&self.next_ticket) {
                    self.store(*next)?;
                    self.next_ticket += 1;
                }
            }
            Event::Failed(error) => return Err(error),
        }
        Ok(())
    }

    fn store(
        &mut self,
        Finished { entry, rendered, fault_log, .. }: Finished,
    ) -> Result<(), Error> {
        self.feed_earlier_before(entry.index)?;
        if self.is_satisfied {
            return Ok(());
        }
        if let Some(log) = fault_log {
            self.writer.run.write_fault(&entry.game, &log)?;
        }
        self.writer.append(&entry)?;
        if self.options.is_live {
            self.writer.flush()?;
        }
        let outcome = entry.game.record.outcome;
        self.progress.count(entry.slot, outcome.half_points(Color::White));
        let mut faults = Ok(());
        if outcome.ending.is_forfeit() {
            self.progress.faults += 1;
            faults = self.check_faults(Some(&entry.game));
        }
        self.is_satisfied = self.sink.played(entry, rendered).is_break();
        faults
    }

    /// Gives the sink the earlier games that come before `index`.
    fn feed_earlier_before(&mut self, index: u64) -> Result<(), Error> {
        while !self.is_satisfied
            && let Some(entry) = self.earlier.next_before(index)?
        {
            self.is_satisfied = self.sink.earlier(entry).is_break();
        }
        Ok(())
    }

    fn check_faults(&self, latest: Option<&Game>) -> Result<(), Error> {
        if !self.progress.has_too_many_faults(self.config.max_fault_share()) {
            return Ok(());
        }
        let run = &self.writer.run;
        let latest = latest.and_then(|game| run.fault(game));
        Err(Error::TooManyFaults {
            faults: self.progress.faults,
            games: self.progress.stored,
            folder: run.faults_folder(),
            latest: latest.map(|fault| fault.trim_end().to_owned()),
        })
    }
}
