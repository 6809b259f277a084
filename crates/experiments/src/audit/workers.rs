//! The threads of an audit's search, and its progress.

use std::cell::Cell;
use std::sync::atomic::Ordering;

use kriegbench_game::{Error, PlayerFactory};
use kriegbench_tournament::runner::parallel;

use crate::experiment::{Control, Update};

pub(super) struct Workers<'a> {
    control: Control<'a>,
    phase: Cell<Phase>,
}

#[derive(Clone, Copy)]
struct Phase {
    name: &'static str,
    steps: usize,
    done: f64,
}

impl<'a> Workers<'a> {
    pub(super) fn new(control: Control<'a>) -> Self {
        Self { control, phase: Cell::new(Phase { name: "Trying its seeds", steps: 1, done: 0.0 }) }
    }

    pub(super) fn begin(&self, name: &'static str, steps: usize) {
        self.phase.set(Phase { name, steps, done: 0.0 });
    }

    /// Does `work` for each of `items` side by side, which makes this `share` of one step.
    pub(super) fn map<T: Sync, R: Send>(
        &self,
        items: &[T],
        share: f64,
        work: impl Fn(&T, &PlayerFactory<'_>) -> Result<R, Error> + Sync,
    ) -> Result<Vec<R>, Error> {
        let phase = self.phase.get();
        self.phase.set(Phase { done: phase.done + share, ..phase });
        let Control { options, watch, .. } = self.control;
        parallel::map(&options, items, work, |results| {
            let mut done = Vec::new();
            for result in results {
                // The other threads may be far from the end of their work.
                let result = result.inspect_err(|_| options.stop.store(true, Ordering::Relaxed));
                done.push(result?);
                let steps = phase.done + share * done.len() as f64 / items.len() as f64;
                let share = (steps / phase.steps as f64).min(1.0);
                watch(Update::Phase { name: phase.name, share });
            }
            Ok(done)
        })
    }
}
