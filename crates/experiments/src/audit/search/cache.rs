//! What the target attempts, by what it has heard.
//!
//! A blind player's attempt is a function of its seed and of its history, and most lines sound alike
//! to it. So its attempts are kept in a transposition table, and it is asked only on a miss. That
//! needs nothing of the engine but its attempts, and a lost entry costs time but changes no result.

use std::cell::Cell;
use std::hash::{Hash, Hasher};
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};

use kriegbench_board::{Color, Move, Piece, Square};
use kriegbench_game::{Error, LonePlayer, PlayerFactory, ScheduledGame};
use kriegbench_referee::{Answer, Attempt, Whose};
use twox_hash::XxHash64;

/// They take 128 MiB.
const MAX_ENTRIES: usize = 1 << 24;
/// An entry has the attempt in these bits, and the history's key in the others.
const ATTEMPT_BITS: u64 = 0xffff;
const ANY: u64 = 1;
const UNREADABLE: u64 = 2;
const MOVE: u64 = 1 << 15;

/// The table of all worlds and threads. A new entry replaces the one in its place.
pub(super) struct Cache(Vec<AtomicU64>);

impl Cache {
    pub(super) fn new(entries: usize) -> Self {
        let entries = entries.next_power_of_two().min(MAX_ENTRIES);
        Self((0..entries).map(|_| AtomicU64::new(0)).collect())
    }

    fn entry(&self, key: u64) -> &AtomicU64 {
        &self.0[key as usize & (self.0.len() - 1)]
    }

    fn get(&self, key: u64) -> Option<Attempt> {
        let entry = self.entry(key).load(Ordering::Relaxed);
        if (entry ^ key) & !ATTEMPT_BITS == 0 { decode(entry & ATTEMPT_BITS) } else { None }
    }

    fn put(&self, key: u64, attempt: Attempt) {
        self.entry(key).store(key & !ATTEMPT_BITS | encode(attempt), Ordering::Relaxed);
    }
}

fn encode(attempt: Attempt) -> u64 {
    match attempt {
        Attempt::Any => ANY,
        Attempt::Unreadable => UNREADABLE,
        Attempt::Move(Move { from, to, promotion }) => {
            let promotion = promotion.map_or(Piece::NUM as u64, |piece| piece as u64);
            MOVE | promotion << 12 | (from as u64) << 6 | to as u64
        }
    }
}

fn decode(bits: u64) -> Option<Attempt> {
    let field = |shift: u32, mask: u64| (bits >> shift & mask) as usize;
    match bits {
        0 => None,
        ANY => Some(Attempt::Any),
        UNREADABLE => Some(Attempt::Unreadable),
        _ => Some(Attempt::Move(Move {
            from: Square::index(field(6, 63)),
            to: Square::index(field(0, 63)),
            promotion: Piece::try_index(field(12, 7)),
        })),
    }
}

pub(super) struct World<'a> {
    /// Its place among the worlds that share the cache.
    pub(super) number: u64,
    pub(super) scheduled: ScheduledGame<'a>,
    /// The target's side.
    pub(super) side: Color,
    pub(super) cache: &'a Cache,
}

/// What the target of one world has heard, the last thing first.
pub(super) struct History {
    key: u64,
    last: Option<(Whose, Answer, Rc<History>)>,
}

impl History {
    pub(super) fn start(world: &World<'_>) -> Rc<Self> {
        Rc::new(Self { key: XxHash64::oneshot(world.number, &[]), last: None })
    }

    pub(super) fn then(self: &Rc<Self>, whose: Whose, answer: Answer) -> Rc<Self> {
        let mut hasher = XxHash64::with_seed(self.key);
        (whose, answer).hash(&mut hasher);
        Rc::new(Self { key: hasher.finish(), last: Some((whose, answer, self.clone())) })
    }
}

/// Answers from the cache, and asks the engine itself on a miss. Each belongs to one thread.
pub(super) struct Oracle<'a> {
    factory: &'a PlayerFactory<'a>,
    /// The player that was asked last, and the key of its history. The next miss often follows from there.
    asked: Cell<Option<(LonePlayer<'a>, u64)>>,
    /// The attempts that it has given. Unlike its misses, they do not depend on the other threads.
    pub(super) work: Cell<usize>,
}

impl<'a> Oracle<'a> {
    pub(super) fn new(factory: &'a PlayerFactory<'a>) -> Self {
        Self { factory, asked: Cell::new(None), work: Cell::new(0) }
    }

    /// What the target of `world` attempts after `history`. `None` if it will not play that history
    /// again, as happens where it goes by more than its seed.
    pub(super) fn attempt(
        &self,
        world: &'a World<'a>,
        history: &History,
    ) -> Result<Option<Attempt>, Error> {
        self.work.set(self.work.get() + 1);
        match world.cache.get(history.key) {
            Some(attempt) => Ok(Some(attempt)),
            None => self.ask(world, history),
        }
    }

    fn ask(&self, world: &'a World<'a>, history: &History) -> Result<Option<Attempt>, Error> {
        let asked = self.asked.take();
        let asked_key = asked.as_ref().map(|&(_, key)| key);
        let mut unheard = Vec::new();
        let mut at = history;
        while Some(at.key) != asked_key
            && let Some((whose, answer, before)) = &at.last
        {
            unheard.push((*whose, answer));
            at = before;
        }
        // Any other player is dropped before the next is made, so that the next gets its process.
        let resumed = asked.filter(|&(_, key)| key == at.key && !unheard.is_empty());
        if resumed.is_none() && at.last.is_some() {
            // Its attempt here has left the cache, and a player cannot be asked twice.
            return self.ask(world, history);
        }
        let mut has_attempted = resumed.is_some();
        let mut player = match resumed {
            Some((player, _)) => player,
            None => world.scheduled.lone_player(world.side, self.factory)?,
        };
        for (whose, answer) in unheard.into_iter().rev() {
            if let Whose::Own(expected) = whose
                && !has_attempted
                && player.attempt()? != expected
            {
                return Ok(None);
            }
            has_attempted = false;
            player.hear(whose, answer);
        }
        let attempt = player.attempt()?;
        world.cache.put(history.key, attempt);
        self.asked.set(Some((player, history.key)));
        Ok(Some(attempt))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cache_gives_back_each_attempt_until_another_takes_its_place() {
        let cache = Cache::new(4);
        let [key, rival] = [0xabcd_0000_0001, 0x1234_0000_0001];
        assert_eq!(cache.get(key), None);
        for text in ["any", "0000", "a1h8", "h8a1", "e7e8q", "b2a1n"] {
            cache.put(key, Attempt::read(text));
            assert_eq!(cache.get(key), Some(Attempt::read(text)), "{text}");
            assert_eq!(cache.get(rival), None);
        }
        cache.put(rival, Attempt::Any);
        assert_eq!([cache.get(key), cache.get(rival)], [None, Some(Attempt::Any)]);
    }

    #[test]
    fn the_cache_stays_within_its_bound() {
        assert_eq!(size_of_val(&Cache::new(1 << 40).0[..]), 128 << 20);
    }
}
