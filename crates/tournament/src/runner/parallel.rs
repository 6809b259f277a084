//! Work that needs players and stores no game, done side by side.

use std::collections::VecDeque;
use std::iter;
use std::sync::Mutex;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, SyncSender};

use kriegbench_game::{Error, PlayerFactory};

use super::PlayOptions;

/// How many items each thread may be ahead of the one whose result is awaited. This bounds the memory.
const LEAD_PER_THREAD: usize = 128;

/// Does `work` for each of `items`, and hands `consume` the results in their order, so that neither
/// they nor the first error depend on the threads. Each thread has one set of players for all its
/// items, and so starts an engine once.
///
/// Items whose results `consume` leaves are not begun, or are finished and dropped.
pub fn map<T: Send, R: Send, S>(
    options: &PlayOptions<'_>,
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T, &PlayerFactory<'_>) -> Result<R, Error> + Sync,
    consume: impl FnOnce(&mut dyn Iterator<Item = Result<R, Error>>) -> Result<S, Error>,
) -> Result<S, Error> {
    let threads = rayon::ThreadPoolBuilder::new().num_threads(options.threads).build()?;
    let lead = LEAD_PER_THREAD * threads.current_num_threads();
    let (jobs, queue) = mpsc::channel::<(T, SyncSender<_>)>();
    let queue = Mutex::new(queue);
    let next_job = || queue.lock().ok()?.recv().ok();
    threads.in_place_scope(|scope| {
        scope.spawn_broadcast(|_, _| {
            let players = options.players();
            while let Some((item, reply)) = next_job() {
                let is_stopped = options.stop.load(Ordering::Relaxed);
                let result =
                    if is_stopped { Err(Error::Interrupted) } else { work(item, &players) };
                if reply.send(result).is_err() {
                    break;
                }
            }
        });
        // The threads leave once this is dropped, and the queue with it.
        let mut queued = items.into_iter().fuse().map_while(move |item| {
            let (reply, result) = mpsc::sync_channel(1);
            jobs.send((item, reply)).ok()?;
            Some(result)
        });
        let mut awaited: VecDeque<_> = queued.by_ref().take(lead).collect();
        consume(&mut iter::from_fn(|| {
            awaited.extend(queued.next());
            // A thread that panics sends nothing, and the scope passes its panic on.
            Some(awaited.pop_front()?.recv().unwrap_or(Err(Error::Interrupted)))
        }))
    })
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicBool;

    use super::*;

    #[test]
    fn endless_items_give_their_results_and_the_first_error_in_order() {
        let stop = AtomicBool::new(false);
        for threads in [1, 2, 7] {
            let work = |number: u32, _: &PlayerFactory<'_>| match number {
                ..2000 => Ok(number),
                _ => Err(Error::Unplayable(number.to_string())),
            };
            let mut seen = Vec::new();
            let ended = map(&PlayOptions::new(threads, &stop), 0.., work, |results| {
                for result in results {
                    seen.push(result?);
                }
                Ok(())
            });
            assert!(matches!(ended, Err(Error::Unplayable(first)) if first == "2000"));
            assert!(seen.into_iter().eq(0..2000));
        }
    }
}
