//! Work on stored games that needs no players, done side by side.

use std::iter;

use rayon::prelude::*;

const BATCH: usize = 256;

/// The results of `work` in the order of `items`, which are taken a batch at a time.
pub fn map<T: Send, R: Send>(
    mut items: impl Iterator<Item = T>,
    work: impl Fn(T) -> R + Sync,
) -> impl Iterator<Item = R> {
    // The global pool would panic where the system has no threads to spare.
    let threads = rayon::ThreadPoolBuilder::new().build();
    let next_batch = move || {
        let batch: Vec<T> = items.by_ref().take(BATCH).collect();
        let work = &work;
        let results: Vec<R> = match &threads {
            Ok(threads) => threads.install(|| batch.into_par_iter().map(work).collect()),
            Err(_) => batch.into_iter().map(work).collect(),
        };
        (!results.is_empty()).then_some(results)
    };
    iter::from_fn(next_batch).flatten()
}
