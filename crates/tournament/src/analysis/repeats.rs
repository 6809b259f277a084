//! Finding games that were played before, move for move.
//!
//! Engines that ignore their seed play the same games whenever an opening comes round again. Such a
//! repeat adds to the counts and nothing to what is known.

use std::collections::HashSet;

use twox_hash::XxHash3_64;

use crate::game::Record;

/// From this many attempts on, the play alone tells a game. So two lines of a book that transpose,
/// or that differ only in their move counters, give repeats.
const TELLING_ATTEMPTS: u64 = 12;

/// A hash of how a game went, whatever its seed was. Passing one hash as the next `seed` chains them.
pub(crate) fn fingerprint(record: &Record, seed: u64) -> u64 {
    let [white, black] = record.tallies;
    let mut hash = seed;
    if white.attempts + black.attempts < TELLING_ATTEMPTS {
        for part in [record.start.as_deref().unwrap_or_default(), &record.opening] {
            hash = XxHash3_64::oneshot_with_seed(hash, part.as_bytes());
        }
    }
    let result = record.outcome.winner.map_or(0, |winner| 1 + winner as u64);
    XxHash3_64::oneshot_with_seed(hash.wrapping_add(result), record.attempts.as_bytes())
}

/// Remembers the first so many fingerprints. A book that runs out starts again from its first
/// opening, so those are the ones that come back first.
#[derive(Clone, Debug)]
pub(crate) struct RepeatDetector {
    seen: HashSet<u64>,
    /// Seven eighths of a power of two, which is what a table of that size holds.
    capacity: usize,
}

impl RepeatDetector {
    /// Enough to warn by, in 300 kB.
    pub(crate) fn for_tables() -> Self {
        Self { seen: HashSet::new(), capacity: 7 << 12 }
    }

    /// Enough to leave the repeats out of any sequential test, in at most 19 MB.
    pub(crate) fn for_verdict() -> Self {
        Self { seen: HashSet::new(), capacity: 7 << 18 }
    }

    /// Whether `fingerprint` has come before. If not, it is remembered while there is room.
    pub(crate) fn is_repeat(&mut self, fingerprint: u64) -> bool {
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
        let mut detector = RepeatDetector::for_tables();
        assert!((0..100_000).all(|fingerprint| !detector.is_repeat(fingerprint)));
        assert_eq!(detector.seen.capacity(), detector.capacity);
        let repeats = (0..100_000).filter(|&fingerprint| detector.is_repeat(fingerprint));
        assert_eq!(repeats.count(), detector.capacity);
    }
}
