//! The k-way merge that reads a journal's blocks as one sequence of games.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, VecDeque};
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use kriegbench_game::Error;

use super::line::{self, Fields};
use super::{Block, Entry, Journal};
use crate::config::Schedule;

/// The games that a journal had when this was made, in schedule order, each once.
pub struct Entries {
    path: PathBuf,
    file: Arc<Mutex<File>>,
    schedule: Arc<Schedule>,
    blocks: Vec<Block>,
    /// The next game of each block that has any left.
    queue: BinaryHeap<Reverse<Head>>,
    /// The games that are left of the blocks that have been read, by the block's number.
    loaded: HashMap<usize, VecDeque<Entry>>,
    /// Games with a lower index have been given, or are to be skipped.
    next_index: u64,
    failure: Option<Error>,
}

/// Of two records of one game, that of the earlier block comes first, and stands.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Head {
    index: u64,
    block: usize,
}

impl Journal {
    pub fn entries_from(&self, first_index: u64) -> Entries {
        let wanted = self.blocks.iter().filter(|block| block.last_game >= first_index);
        let blocks: Vec<Block> = wanted.cloned().collect();
        let heads = blocks.iter().enumerate();
        let heads = heads.map(|(block, bounds)| Reverse(Head { index: bounds.first_game, block }));
        Entries {
            path: self.path.clone(),
            file: self.file.clone(),
            schedule: self.schedule.clone(),
            queue: heads.collect(),
            blocks,
            loaded: HashMap::new(),
            next_index: first_index,
            failure: self.check_schedule().err(),
        }
    }

    /// Checks that the schedule has every stored game.
    pub(crate) fn check_schedule(&self) -> Result<(), Error> {
        match &self.mismatch {
            Some(reason) => Err(Error::refused(&self.path, reason)),
            None => Ok(()),
        }
    }
}

impl Entries {
    /// Skips the games before `index`. Blocks that have no later game are not even read.
    pub(crate) fn skip_to(&mut self, index: u64) {
        self.next_index = self.next_index.max(index);
    }

    /// The next game, if its index is below `end`.
    pub(crate) fn next_before(&mut self, end: u64) -> Result<Option<Entry>, Error> {
        if let Some(failure) = self.failure.take() {
            self.queue.clear();
            return Err(failure);
        }
        while let Some(&Reverse(Head { index, block })) = self.queue.peek()
            && index < end
        {
            self.queue.pop();
            let loaded = self.loaded.remove(&block);
            if self.blocks[block].last_game < self.next_index {
                continue;
            }
            let mut entries = match loaded {
                Some(entries) => entries,
                None => self.load(block)?,
            };
            let entry = entries.pop_front();
            if let Some(next) = entries.front() {
                self.queue.push(Reverse(Head { index: next.index, block }));
                self.loaded.insert(block, entries);
            }
            if index >= self.next_index {
                self.next_index = index + 1;
                return Ok(entry);
            }
        }
        Ok(None)
    }

    fn load(&self, block: usize) -> Result<VecDeque<Entry>, Error> {
        let bytes = &self.blocks[block].bytes;
        let mut text = vec![0; (bytes.end - bytes.start) as usize];
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let read = file.seek(SeekFrom::Start(bytes.start)).and_then(|_| file.read_exact(&mut text));
        drop(file);
        read.map_err(Error::io("read", &self.path))?;
        if !text.ends_with(b"\n") {
            text.push(b'\n');
        }
        let mut entries = Vec::new();
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', &text) {
            let mut entry = self.parse(&text[start..end]).ok_or_else(|| {
                Error::refused(&self.path, "the journal was rewritten while it was being read")
            })?;
            if self.schedule.is_imported() {
                entry.index = self.blocks[block].first_game + entries.len() as u64;
            }
            entries.push(entry);
            start = end + 1;
        }
        // The sort is stable, so here too the first record of a game stands.
        entries.sort_by_key(|entry| entry.index);
        Ok(entries.into())
    }

    fn parse(&self, text: &[u8]) -> Option<Entry> {
        let fields = Fields::read(text)?;
        let (index, slot) = self.schedule.locate(fields.pair, fields.variant, fields.names).ok()?;
        let line = [line::trimmed(text), b"\n"].concat();
        Some(Entry { index, slot, game: fields.into_game(), line })
    }
}

impl Iterator for Entries {
    type Item = Result<Entry, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_before(u64::MAX).transpose()
    }
}
