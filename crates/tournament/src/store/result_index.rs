//! The results of a run's games, in two bits each.

use std::collections::BTreeMap;

use crate::config::{Schedule, Slot};

const GAMES_PER_WORD: u64 = 32;
const WORDS_PER_PAGE: usize = 32;
const GAMES_PER_PAGE: u64 = GAMES_PER_WORD * WORDS_PER_PAGE as u64;

/// White's half points by the game's index in the schedule. It tells which games a run has, and
/// gives the ratings their second pass, without reading the journal again.
#[derive(Clone, Debug, Default)]
pub struct ResultIndex {
    /// Each game is 0 if it is absent, and otherwise one more than its half points. A shard or a
    /// range of pairs has only the pages that it touches.
    pages: BTreeMap<u64, Box<[u64; WORDS_PER_PAGE]>>,
    games: u64,
}

struct Address {
    page: u64,
    word: usize,
    shift: u64,
}

impl Address {
    fn of(index: u64) -> Self {
        Self {
            page: index / GAMES_PER_PAGE,
            word: (index % GAMES_PER_PAGE / GAMES_PER_WORD) as usize,
            shift: 2 * (index % GAMES_PER_WORD),
        }
    }
}

impl ResultIndex {
    /// Adds a game, unless it is there already. Tells whether it was added.
    pub fn insert(&mut self, index: u64, half_points: u8) -> bool {
        let Address { page, word, shift } = Address::of(index);
        let word = &mut self.pages.entry(page).or_default()[word];
        if (*word >> shift) & 3 != 0 {
            return false;
        }
        *word |= u64::from(half_points + 1) << shift;
        self.games += 1;
        true
    }

    pub fn get(&self, index: u64) -> Option<u8> {
        let Address { page, word, shift } = Address::of(index);
        let code = (self.pages.get(&page)?[word] >> shift) & 3;
        (code as u8).checked_sub(1)
    }

    pub fn games(&self) -> u64 {
        self.games
    }

    /// One more than the greatest index, or 0 if there are no games.
    pub fn end(&self) -> u64 {
        let Some((page, _)) = self.pages.last_key_value() else { return 0 };
        let mut indices = page * GAMES_PER_PAGE..(page + 1) * GAMES_PER_PAGE;
        indices.rfind(|&index| self.get(index).is_some()).map_or(0, |last| last + 1)
    }

    /// The indices of the games, in ascending order.
    pub fn indices(&self) -> impl Iterator<Item = u64> + '_ {
        self.pages.iter().flat_map(|(page, words)| {
            (page * GAMES_PER_PAGE..(page + 1) * GAMES_PER_PAGE).filter(|&index| {
                let Address { word, shift, .. } = Address::of(index);
                (words[word] >> shift) & 3 != 0
            })
        })
    }

    /// The rounds of `round_size` games that have any, in order.
    pub fn rounds(&self, round_size: u64) -> impl Iterator<Item = StoredRound> + '_ {
        let mut pairs = self.indices().map(move |index| index / round_size).peekable();
        std::iter::from_fn(move || {
            let pair = pairs.next()?;
            let mut games = 1;
            while pairs.next_if_eq(&pair).is_some() {
                games += 1;
            }
            Some(StoredRound { pair, games })
        })
    }

    /// The games of the round with this `pair` number, each with White's half points.
    pub fn round(&self, schedule: &Schedule, pair: u64) -> impl Iterator<Item = (Slot, u8)> {
        schedule.round(pair).filter_map(|(index, slot)| Some((slot, self.get(index)?)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StoredRound {
    pub pair: u64,
    pub games: u64,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_result_of_a_game_stands() {
        let mut results = ResultIndex::default();
        for (index, half_points) in [(999_999_999, 2), (1023, 0), (1024, 1), (1025, 2)] {
            assert!(results.insert(index, half_points));
        }
        assert!(!results.insert(1023, 2));
        assert_eq!([1022, 1023, 1024].map(|index| results.get(index)), [None, Some(0), Some(1)]);
        let rounds: Vec<_> = results.rounds(10).map(|round| (round.pair, round.games)).collect();
        assert_eq!(rounds, [(102, 3), (99_999_999, 1)]);
        assert_eq!(results.games(), 4);
    }
}
