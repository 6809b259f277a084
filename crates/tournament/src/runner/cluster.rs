//! The link to an adapter that has games played on other machines. Both sides write lines of JSON.
//!
//! | From here | From the adapter |
//! |---|---|
//! | `engine_revision`, once workers are needed | `workers` and `block`, then and at each change |
//! | A block: `pairs`, `config`, `book` and `env` | Its `pairs`, and the `files` of that shard by name |

use std::collections::BTreeMap;
use std::io::{BufRead, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{io, thread};

use kriegbench_game::Error;
use serde::Deserialize;
use serde_json::{Value as Json, json};

/// Each request begins with this (RFC 7464), so that the report can follow on the same stream.
const RECORD_SEPARATOR: char = '\x1e';
const STOP_POLL: Duration = Duration::from_millis(50);

pub struct Cluster(Mutex<Link>);

struct Link {
    requests: Box<dyn Write + Send>,
    replies: Receiver<io::Result<String>>,
    has_asked_for_workers: bool,
    capacity: Option<Capacity>,
}

#[derive(Clone, Copy, Deserialize)]
pub(super) struct Capacity {
    pub(super) workers: u64,
    /// The pair numbers of a block, if the user has fixed them.
    pub(super) block: Option<u64>,
}

/// A block that has been played.
#[derive(Deserialize)]
pub(super) struct Shard {
    pub(super) pairs: String,
    pub(super) files: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Reply {
    Capacity(Capacity),
    Shard(Shard),
}

impl Cluster {
    pub fn new(
        requests: impl Write + Send + 'static,
        replies: impl BufRead + Send + 'static,
    ) -> io::Result<Self> {
        let (sender, receiver) = mpsc::channel();
        // A thread of its own, so that the adapter never waits and a stop is never missed.
        thread::Builder::new()
            .spawn(move || replies.lines().try_for_each(|line| sender.send(line)))?;
        Ok(Self(Mutex::new(Link {
            requests: Box::new(requests),
            replies: receiver,
            has_asked_for_workers: false,
            capacity: None,
        })))
    }

    fn link(&self) -> MutexGuard<'_, Link> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The games that it plays at once. Waits until the adapter has said so.
    pub fn workers(&self, stop: &AtomicBool) -> Result<u64, Error> {
        while !stop.load(Ordering::Relaxed) {
            if let Some(capacity) = self.capacity()? {
                return Ok(capacity.workers.max(1));
            }
            self.next_shard(STOP_POLL)?;
        }
        Err(Error::Interrupted)
    }

    /// What the adapter has last said of its workers. The first call asks it to find them.
    pub(super) fn capacity(&self) -> Result<Option<Capacity>, Error> {
        if !std::mem::replace(&mut self.link().has_asked_for_workers, true) {
            self.request(&json!({ "engine_revision": kriegbench_engine::REVISION }))?;
        }
        Ok(self.link().capacity)
    }

    /// An adapter that has gone is an interruption, here and in waiting for it.
    pub(super) fn request(&self, request: &Json) -> Result<(), Error> {
        let requests = &mut self.link().requests;
        let line = format!("{RECORD_SEPARATOR}{request}\n");
        requests
            .write_all(line.as_bytes())
            .and_then(|()| requests.flush())
            .or(Err(Error::Interrupted))
    }

    /// Waits up to `patience` for a reply, and gives it if it is a shard.
    pub(super) fn next_shard(&self, patience: Duration) -> Result<Option<Shard>, Error> {
        let mut link = self.link();
        let line = match link.replies.recv_timeout(patience) {
            Ok(line) => line,
            Err(RecvTimeoutError::Timeout) => return Ok(None),
            Err(RecvTimeoutError::Disconnected) => return Err(Error::Interrupted),
        };
        let reply = line.and_then(|line| Ok(serde_json::from_str(&line)?));
        match reply.map_err(Error::io("read", Path::new("the cluster's reply")))? {
            Reply::Capacity(capacity) => link.capacity = Some(capacity),
            Reply::Shard(shard) => return Ok(Some(shard)),
        }
        Ok(None)
    }
}
