//! Finding games that were played before, move for move.
//!
//! Engines that ignore their seed play the same games whenever an opening comes round again. Such a
//! repeat adds nothing to what is known, so it does not count. Engines that use their seed may well play
//! a short game twice by chance, and that is a sample like any other.

use std::collections::HashSet;

use kriegbench_board::Color;
use kriegbench_game::Record;
use twox_hash::XxHash3_64;

use crate::config::Slot;
use crate::store::Run;

/// From this many attempts on, the play alone tells a game. So two lines of a book that transpose,
/// or that differ only in their move counters, give repeats.
const TELLING_ATTEMPTS: u64 = 12;
/// A game of more plies than this, the opening aside, does not recur by chance.
pub(crate) const SHORT_PLIES: u64 = 40;
/// The rounds that the tables remember at the least.
const REMEMBERED_ROUNDS: u64 = 1000;
/// Seven eighths of a power of two, which is what a hash table of that size holds: 300 kB, and 19 MB.
const MIN_CAPACITY: usize = 7 << 12;
const MAX_CAPACITY: usize = 7 << 18;

/// Hashes of a game or a pair, whatever its seed was.
#[derive(Clone, Copy, Debug)]
pub struct Fingerprint {
    start: u64,
    play: u64,
    is_short: bool,
}

impl Fingerprint {
    /// `is_swapped` tells whether the first engine of the pairing had Black.
    pub fn of(record: &Record, is_swapped: bool) -> Self {
        let [white, black] = record.tallies;
        let texts =
            [record.start.as_deref().unwrap_or_default(), &record.opening, &record.attempts];
        let lengths = [white.attempts + black.attempts, white.moves + black.moves];
        Self::new(texts, lengths, record.outcome.winner, is_swapped)
    }

    /// From the texts of the position, the opening and the players' attempts, and from the numbers of
    /// those attempts and of the moves among them.
    pub fn new(
        [position, opening, play]: [&str; 3],
        [attempts, moves]: [u64; 2],
        winner: Option<Color>,
        is_swapped: bool,
    ) -> Self {
        let hash = |seed, text: &str| XxHash3_64::oneshot_with_seed(seed, text.as_bytes());
        let side = u64::from(is_swapped) << 8;
        let start = hash(hash(side, position), opening);
        let seed = if attempts < TELLING_ATTEMPTS { start } else { side };
        let result = winner.map_or(0, |winner| 1 + winner as u64);
        Self { start, play: hash(seed.wrapping_add(result), play), is_short: moves <= SHORT_PLIES }
    }

    /// That of a pair, from those of its games in either order.
    fn and(self, other: Self) -> Self {
        Self {
            start: self.start.wrapping_add(other.start),
            play: self.play.wrapping_add(other.play),
            is_short: self.is_short && other.is_short,
        }
    }
}

/// Tells the pairs, or the lone games, that are no new evidence.
#[derive(Clone, Debug)]
pub struct Repeats {
    plays: RepeatDetector,
    starts: RepeatDetector,
    /// The pairings that have played differently from one start.
    varied: HashSet<u64>,
    /// Those of which short games were taken for repeats.
    with_short_repeats: HashSet<u64>,
}

impl Repeats {
    /// For a sequential test, which has few pairings and may be long.
    pub fn for_verdict() -> Self {
        Self::with_room(MAX_CAPACITY)
    }

    /// With room for all the pairings of `run` to go through its book, if that comes round again.
    pub(crate) fn for_tables(run: &Run) -> Self {
        let book = run.manifest.book_openings.filter(|&openings| openings < run.config().pairs);
        let rounds = book.unwrap_or(0).max(REMEMBERED_ROUNDS);
        let games = rounds.saturating_mul(run.journal.schedule.round_size());
        Self::with_room(usize::try_from(games).unwrap_or(usize::MAX))
    }

    fn with_room(room: usize) -> Self {
        Self {
            plays: RepeatDetector::with_capacity(room.clamp(MIN_CAPACITY, MAX_CAPACITY)),
            starts: RepeatDetector::with_capacity(MIN_CAPACITY),
            varied: HashSet::new(),
            with_short_repeats: HashSet::new(),
        }
    }

    /// Takes in the `games` of the next pair, or a lone game, of the pairing in `slot`. A bare result
    /// tells nothing of how its game went, and so has no fingerprint.
    pub fn is_repeat(
        &mut self,
        slot: Slot,
        games: impl Iterator<Item = Option<Fingerprint>>,
    ) -> bool {
        let Some(Some(trial)) = games.reduce(|first, second| Some(first?.and(second?))) else {
            return false;
        };
        let [first, second] = slot.pairing.map(|engine| engine as u64);
        let pairing = ((slot.variant as u64) << 48) | (first << 24) | second;
        let is_known_start = self.starts.is_repeat(trial.start ^ pairing);
        if !self.plays.is_repeat(trial.play ^ pairing) {
            if is_known_start {
                self.varied.insert(pairing);
            }
            return false;
        }
        if trial.is_short {
            if self.varied.contains(&pairing) {
                return false;
            }
            self.with_short_repeats.insert(pairing);
        }
        true
    }

    /// Whether short games were taken for repeats before their engines were seen to vary.
    pub(crate) fn needs_second_pass(&self) -> bool {
        !self.with_short_repeats.is_disjoint(&self.varied)
    }

    /// It keeps what this pass has learnt of the engines.
    pub(crate) fn for_next_pass(&self) -> Self {
        Self { varied: self.varied.clone(), ..Self::with_room(self.plays.capacity) }
    }
}

/// Remembers the first so many fingerprints. A book that runs out starts again from its first
/// opening, so those are the ones that come back first.
#[derive(Clone, Debug)]
struct RepeatDetector {
    seen: HashSet<u64>,
    capacity: usize,
}

impl RepeatDetector {
    fn with_capacity(capacity: usize) -> Self {
        Self { seen: HashSet::new(), capacity }
    }

    /// Whether `fingerprint` has come before. If not, it is remembered while there is room.
    fn is_repeat(&mut self, fingerprint: u64) -> bool {
        if self.seen.len() < self.capacity {
            !self.seen.insert(fingerprint)
        } else {
            self.seen.contains(&fingerprint)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_detector_stops_growing_and_still_knows_its_first() {
        let mut detector = RepeatDetector::with_capacity(MIN_CAPACITY);
        assert!((0..100_000).all(|fingerprint| !detector.is_repeat(fingerprint)));
        assert_eq!(detector.seen.capacity(), detector.capacity);
        let repeats = (0..100_000).filter(|&fingerprint| detector.is_repeat(fingerprint));
        assert_eq!(repeats.count(), detector.capacity);
    }
}
