//! The k-way merge that turns a journal's segments into rounds.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::io::{BufRead, BufReader};
use std::ops::Range;

use kriegbench_board::Outcome;

use super::line::Fields;
use super::{Journal, Section};
use crate::game::Measured;
use crate::schedule::Slot;
use crate::{Config, Error, Tally};

/// What the tables need of a stored game, and where the rest of it is.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub(crate) slot: Slot,
    pub(crate) outcome: Outcome,
    pub(crate) tallies: [Tally; 2],
    pub(crate) measured: Measured,
    pub(crate) bytes: Range<u64>,
}

/// The stored games that have one pair number, in schedule order, each once.
#[derive(Debug)]
pub(crate) struct Round {
    pub(crate) pair: u64,
    pub(crate) entries: Vec<Entry>,
}

/// A segment that is being read. `line` is its next game, which starts at `offset`.
struct Cursor<'a> {
    reader: BufReader<Section<'a>>,
    line: Vec<u8>,
    offset: u64,
}

impl Cursor<'_> {
    fn advance(&mut self, journal: &Journal) -> Result<(), Error> {
        self.offset += self.line.len() as u64;
        self.line.clear();
        self.reader
            .read_until(b'\n', &mut self.line)
            .map(drop)
            .map_err(Error::io("read", &journal.path))
    }
}

pub(crate) struct Rounds<'a> {
    journal: &'a Journal,
    config: &'a Config,
    engines: HashMap<&'a str, usize>,
    /// The next pair number of each unfinished segment, and the segment's index.
    queue: BinaryHeap<Reverse<(u64, usize)>>,
    /// Only for segments that have been begun and not finished, so that the others cost no buffer.
    cursors: HashMap<usize, Cursor<'a>>,
}

impl Journal {
    /// The rounds that have games, in order. A game that `config` does not schedule is an error.
    pub(crate) fn rounds<'a>(&'a self, config: &'a Config) -> Rounds<'a> {
        let starts = self
            .segments
            .iter()
            .enumerate()
            .map(|(index, segment)| Reverse((segment.first_pair, index)));
        let engines = config
            .engines
            .iter()
            .enumerate()
            .map(|(index, entrant)| (entrant.name.as_str(), index));
        Rounds {
            journal: self,
            config,
            engines: engines.collect(),
            queue: starts.collect(),
            cursors: HashMap::new(),
        }
    }
}

impl Rounds<'_> {
    fn gather(&mut self, pair: u64) -> Result<Round, Error> {
        let mut entries = Vec::new();
        while let Some(&Reverse((next, segment))) = self.queue.peek()
            && next == pair
        {
            self.queue.pop();
            self.drain(segment, pair, &mut entries)?;
        }
        // The sort is stable and segments come in file order, so of two records the first stands.
        entries.sort_by_key(|entry| entry.slot);
        entries.dedup_by_key(|entry| entry.slot);
        Ok(Round { pair, entries })
    }

    /// Takes a segment's games of round `pair`, and queues the segment again if it has more.
    fn drain(&mut self, segment: usize, pair: u64, entries: &mut Vec<Entry>) -> Result<(), Error> {
        let journal = self.journal;
        let mut cursor = match self.cursors.remove(&segment) {
            Some(cursor) => cursor,
            None => {
                let bytes = journal.segments[segment].bytes.clone();
                let mut cursor = Cursor {
                    offset: bytes.start,
                    reader: Section::reader(&journal.file, bytes),
                    line: Vec::new(),
                };
                cursor.advance(journal)?;
                cursor
            }
        };
        while !cursor.line.is_empty() {
            let fields = Fields::read(&cursor.line).ok_or_else(|| journal.changed())?;
            if fields.pair != pair {
                self.queue.push(Reverse((fields.pair, segment)));
                self.cursors.insert(segment, cursor);
                break;
            }
            let slot = self.slot(&fields).map_err(|reason| {
                let reason = format!(
                    "the stored game {} is not in the config's schedule: {reason}",
                    fields.id
                );
                Error::refused(&journal.path, reason)
            })?;
            let bytes = cursor.offset..cursor.offset + cursor.line.len() as u64;
            let Fields { outcome, tallies, annotations, .. } = fields;
            entries.push(Entry { slot, outcome, tallies, measured: annotations.measured, bytes });
            cursor.advance(journal)?;
        }
        Ok(())
    }

    fn slot(&self, fields: &Fields<'_>) -> Result<Slot, String> {
        let (config, [white, black]) = (self.config, fields.names);
        let engine = |name| {
            self.engines.get(name).copied().ok_or_else(|| format!("the engine {name:?} is missing"))
        };
        let variant = config.variants.iter().position(|&variant| variant == fields.variant);
        let variant = variant.ok_or_else(|| format!("`variants` lacks {}", fields.variant))?;
        let slot = Slot::new(variant, engine(white)?, engine(black)?);
        if fields.pair >= config.rounds() {
            Err(format!(
                "`pairs` is only {}, and the run has games up to pair {}; raise it to {} or more",
                config.pairs,
                self.journal.last_pair,
                self.journal.last_pair + 1
            ))
        } else if !config.schedules(fields.pair, slot) {
            Err(format!(
                "by its `schedule` and `variants`, {white:?} does not meet {black:?} in {}",
                fields.variant
            ))
        } else {
            Ok(slot)
        }
    }
}

impl Iterator for Rounds<'_> {
    type Item = Result<Round, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let &Reverse((pair, _)) = self.queue.peek()?;
        Some(self.gather(pair))
    }
}
