//! The journal: one append-only file of checksummed lines, one for each game.
//!
//! One scan checks every line, and notes which games lie in which block of the file. Each start or
//! resumption appends its games in schedule order, so few blocks overlap, and merging them gives all
//! games in order in bounded memory.

mod entries;
mod landmarks;
pub mod line;
mod scan;

use std::fs::File;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use kriegbench_board::{Color, Outcome};
use kriegbench_game::Game;

pub use self::entries::Entries;
use self::landmarks::Landmarks;
use super::ResultIndex;
use crate::config::{Schedule, Slot};

/// A block is full at this many bytes, or at its offset over the divisor if that is more. This keeps
/// the list of blocks short.
const LEAST_BLOCK_BYTES: u64 = 1 << 16;
const BLOCK_GROWTH_DIVISOR: u64 = 4096;

/// Lines of a journal that fail their checksum. Their games count as not played.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Damage {
    pub path: PathBuf,
    /// The numbers of the lines, from 1.
    pub lines: Range<u64>,
}

/// A game with its place in the schedule and its line of the journal.
#[derive(Clone, Debug)]
pub struct Entry {
    pub index: u64,
    pub slot: Slot,
    pub game: Game,
    /// It ends in a line feed.
    pub line: Vec<u8>,
}

impl Entry {
    pub fn new(index: u64, slot: Slot, game: Game) -> Self {
        Self { index, slot, line: line::write(&game), game }
    }

    /// White's, unless the game has no result.
    pub fn half_points(&self) -> Option<u8> {
        let record = &self.game.record;
        record.has_result().then(|| record.outcome.half_points(Color::White))
    }
}

/// Intact lines that follow each other, and are read in one piece.
#[derive(Clone, Debug)]
struct Block {
    bytes: Range<u64>,
    /// The least and the greatest index of its games.
    first_game: u64,
    last_game: u64,
}

/// A journal as it was when it was scanned, with what this process has appended since.
#[derive(Debug)]
pub struct Journal {
    pub(super) path: PathBuf,
    /// Its readers share it, since the path may come to name another file.
    file: Arc<Mutex<File>>,
    pub schedule: Arc<Schedule>,
    blocks: Vec<Block>,
    pub results: ResultIndex,
    /// The indices of the games that were forfeited, in the order of the file.
    pub forfeits: Vec<u32>,
    pub landmarks: Landmarks,
    pub damage: Vec<Damage>,
    /// Why a stored game is not in the schedule. The journal cannot be read under it then.
    pub(super) mismatch: Option<String>,
    /// The bytes that are kept. Anything after them is a record that was cut short.
    pub(super) whole_bytes: u64,
    /// Whether those bytes lack their last line feed, as an editor may leave them.
    pub(super) is_unterminated: bool,
}

impl Journal {
    pub fn damaged_lines(&self) -> u64 {
        self.damage.iter().map(|damage| damage.lines.end - damage.lines.start).sum()
    }

    /// Notes that the next `length` bytes hold a game.
    pub(super) fn note_game(
        &mut self,
        index: u64,
        slot: Slot,
        outcome: Outcome,
        plies: u64,
        length: u64,
    ) {
        let bytes = self.whole_bytes..self.whole_bytes + length;
        self.whole_bytes = bytes.end;
        let full = LEAST_BLOCK_BYTES.max(bytes.start / BLOCK_GROWTH_DIVISOR);
        match self.blocks.last_mut() {
            Some(last) if last.bytes.end == bytes.start && bytes.end - last.bytes.start < full => {
                last.bytes.end = bytes.end;
                last.first_game = last.first_game.min(index);
                last.last_game = last.last_game.max(index);
            }
            _ => self.blocks.push(Block { bytes, first_game: index, last_game: index }),
        }
        if self.results.insert(index, outcome.half_points(Color::White)) {
            self.landmarks.note(index, slot.variant, outcome.ending, plies);
            if outcome.ending.is_forfeit() {
                self.forfeits.push(index as u32);
            }
        }
    }
}
