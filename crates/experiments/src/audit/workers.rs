//! The threads of an audit's search, and its progress.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{
    RecvTimeoutError, {self},
};
use std::time::{Duration, Instant};

use kriegbench_game::{Error, PlayerFactory};

const TICK: Duration = Duration::from_millis(100);

/// What an audit is doing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct AuditProgress {
    pub phase: &'static str,
    /// The share of that phase that is done, from 0 to 1.
    pub share: f64,
}

pub(super) struct Workers<'a> {
    threads: rayon::ThreadPool,
    stop: &'a AtomicBool,
    watch: RefCell<&'a mut dyn FnMut(AuditProgress)>,
    phase: Cell<Phase>,
    last_tick: Cell<Instant>,
}

#[derive(Clone, Copy)]
struct Phase {
    name: &'static str,
    steps: usize,
    done: f64,
}

impl<'a> Workers<'a> {
    pub(super) fn new(
        threads: usize,
        stop: &'a AtomicBool,
        watch: &'a mut dyn FnMut(AuditProgress),
    ) -> Result<Self, Error> {
        Ok(Self {
            threads: rayon::ThreadPoolBuilder::new().num_threads(threads).build()?,
            stop,
            watch: RefCell::new(watch),
            last_tick: Cell::new(Instant::now()),
            phase: Cell::new(Phase { name: "", steps: 1, done: 0.0 }),
        })
    }

    /// Begins a phase that calls [`Self::map_step`] so many times.
    pub(super) fn begin(&self, name: &'static str, steps: usize) {
        self.phase.set(Phase { name, steps, done: 0.0 });
    }

    /// As [`Self::map`], for work that makes one step of the phase.
    pub(super) fn map_step<T: Sync, R: Send>(
        &self,
        items: &[T],
        work: impl Fn(&T, &PlayerFactory<'_>) -> Result<R, Error> + Sync,
    ) -> Result<Vec<R>, Error> {
        self.map_part(items, 1.0, work)
    }

    /// Does `work` for each of `items` side by side, and gives the results in their order.
    pub(super) fn map<T: Sync, R: Send>(
        &self,
        items: &[T],
        work: impl Fn(&T, &PlayerFactory<'_>) -> Result<R, Error> + Sync,
    ) -> Result<Vec<R>, Error> {
        self.map_part(items, 0.0, work)
    }

    /// As [`Self::map`], for work that makes this `share` of one step.
    pub(super) fn map_part<T: Sync, R: Send>(
        &self,
        items: &[T],
        share: f64,
        work: impl Fn(&T, &PlayerFactory<'_>) -> Result<R, Error> + Sync,
    ) -> Result<Vec<R>, Error> {
        let stop = self.stop;
        let next = AtomicUsize::new(0);
        let mut results = BTreeMap::new();
        self.threads.in_place_scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            let next = &next;
            let work = &work;
            scope.spawn_broadcast(move |_, _| {
                let factory = PlayerFactory::new(stop, None);
                while !stop.load(Ordering::Relaxed) {
                    let index = next.fetch_add(1, Ordering::Relaxed);
                    let Some(item) = items.get(index) else { break };
                    // The receiver leaves at the first error.
                    if sender.send((index, work(item, &factory))).is_err() {
                        break;
                    }
                }
            });
            loop {
                match receiver.recv_timeout(TICK) {
                    Ok((index, Ok(result))) => _ = results.insert(index, result),
                    Ok((_, Err(error))) => {
                        // The scope waits for the other threads, so they must give up their work.
                        stop.store(true, Ordering::Relaxed);
                        return Err(error);
                    }
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => return Ok::<(), Error>(()),
                }
                if self.last_tick.get().elapsed() >= TICK {
                    self.show(share * results.len() as f64 / items.len().max(1) as f64);
                    self.last_tick.set(Instant::now());
                }
            }
        })?;
        if results.len() < items.len() {
            return Err(Error::Interrupted);
        }
        let phase = self.phase.get();
        self.phase.set(Phase { done: phase.done + share, ..phase });
        Ok(results.into_values().collect())
    }

    fn show(&self, share_of_step: f64) {
        let Phase { name, steps, done } = self.phase.get();
        let share = ((done + share_of_step) / steps as f64).min(1.0);
        (self.watch.borrow_mut())(AuditProgress { phase: name, share });
    }
}
