//! How long before an engine's attempt each event came up. A flaw in what it keeps may show much later.

use kriegbench_game::{Event, Events};
use kriegbench_stats::causes::WINDOWS;

use super::coverage::Maker;

/// The first window is the attempt itself, the second is all since the engine's last attempt, and the
/// others reach back so many plies.
const PLIES: [u64; WINDOWS - 2] = [2, 8, u64::MAX];
/// Of factors that tell alike the last is named, so the narrower come later. So do the narrower events.
const MAKERS: [Maker; 3] = [Maker::Either, Maker::Opponent, Maker::Own];
const FACTORS: usize = MAKERS.len() * Event::NUM;

/// What one side has heard in one game.
pub(super) struct Recent {
    /// For each factor, the ply at which it last came up, and the side's attempts up to then.
    last: [Option<(u64, u32)>; FACTORS],
    attempts: u32,
}

impl Recent {
    pub(super) fn new() -> Self {
        Self { last: [None; FACTORS], attempts: 0 }
    }

    /// The maker and the event of a factor.
    pub(super) fn factor(index: usize) -> Option<(Maker, Event)> {
        let maker = MAKERS[index % MAKERS.len()];
        Some((maker, Event::all().nth(index / MAKERS.len())?))
    }

    fn index(maker: Maker, event: Event) -> usize {
        (event as usize + 1) * MAKERS.len() - 1 - maker as usize
    }

    pub(super) fn hear(&mut self, ply: u64, by_maker: [Events; 3]) {
        for (maker, events) in Maker::ALL.into_iter().zip(by_maker) {
            for event in events.iter() {
                self.last[Self::index(maker, event)] = Some((ply, self.attempts));
            }
        }
    }

    /// The recency of each factor at the side's next attempt, which is of the kinds `attempted`.
    pub(super) fn attempt(&mut self, ply: u64, attempted: Events) -> Box<[u8]> {
        let window = |last: &Option<(u64, u32)>| match *last {
            None => WINDOWS,
            Some((_, attempts)) if attempts == self.attempts => 1,
            Some((then, _)) => 2 + PLIES.partition_point(|&plies| plies < ply - then),
        };
        let mut recency: Box<[u8]> = self.last.iter().map(|last| window(last) as u8).collect();
        for event in attempted.iter() {
            for maker in [Maker::Own, Maker::Either] {
                recency[Self::index(maker, event)] = 0;
            }
        }
        self.attempts += 1;
        recency
    }
}
