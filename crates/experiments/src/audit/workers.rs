//! The threads of an audit's search, and its progress.

use std::cell::{Cell, RefCell};
use std::sync::atomic::{AtomicBool, Ordering};

use kriegbench_game::{Error, PlayerFactory};
use kriegbench_tournament::runner::{PlayOptions, parallel};

/// What an audit is doing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct AuditProgress {
    pub phase: &'static str,
    /// The share of that phase that is done, from 0 to 1.
    pub share: f64,
}

pub(super) struct Workers<'a> {
    options: PlayOptions<'a>,
    watch: RefCell<&'a mut dyn FnMut(AuditProgress)>,
    phase: Cell<Phase>,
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
    ) -> Self {
        Self {
            options: PlayOptions::new(threads, stop),
            watch: RefCell::new(watch),
            phase: Cell::new(Phase { name: "Trying its seeds", steps: 1, done: 0.0 }),
        }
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
        let phase = self.phase.get();
        self.phase.set(Phase { done: phase.done + share, ..phase });
        parallel::map(&self.options, items, work, |results| {
            let mut done = Vec::new();
            for result in results {
                // The other threads may be far from the end of their work.
                done.push(
                    result.inspect_err(|_| self.options.stop.store(true, Ordering::Relaxed))?,
                );
                let steps = phase.done + share * done.len() as f64 / items.len() as f64;
                let share = (steps / phase.steps as f64).min(1.0);
                (self.watch.borrow_mut())(AuditProgress { phase: phase.name, share });
            }
            Ok(done)
        })
    }
}
