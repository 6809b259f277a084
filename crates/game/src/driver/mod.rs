//! The test driver: an opponent that steers games towards rare events.
//!
//! It is no player, since it sees the board even in Kriegspiel, and so it is never rated. A game
//! against it is a function of the seed alone. Replay lines rest on that, so its play never changes.
//!
//! Each game's seed gives it a plan. It scores each move by its events and by those that it prepares,
//! and an event counts for less each time that the game has had it. It avoids ending the game, and
//! resigns when its plan has run out.

mod kriegspiel;
mod line;
mod plan;
mod steering;

use kriegbench_board::{Choice, Ending, Game, Limits, PerfectInfoPlayer};

pub(crate) use self::kriegspiel::KriegspielDriver;
pub(crate) use self::line::line;
use self::plan::Plan;
pub(crate) use self::steering::Driver;
use crate::perfect_info_variant::PerfectInfoVariant;

impl<P: PerfectInfoVariant> PerfectInfoPlayer<P> for Driver {
    fn choose(&mut self, game: &Game<P>, _: &Limits<'_>) -> Result<Choice<P::Move>, Ending> {
        self.next_move(game.position()).map(|(mv, _)| Choice::new(mv)).ok_or(Ending::Resignation)
    }
}

/// Plays up to `plies` moves for both sides, towards one event. An engine that sees the board would
/// mate the driver long before most events, so they must be reached before it takes over.
pub(crate) fn steer_opening<P: PerfectInfoVariant>(game: &mut Game<P>, plies: u32, seed: u64) {
    let mut driver = Driver::of_opening(seed, game.draw_rules());
    let Plan { goal: Some(goal), .. } = driver.plan else { return };
    // In half of the games, the move that brings the event about is left to the players.
    let stops_short = driver.rng.index(2) == 0;
    for _ in 0..plies {
        let Some((mv, events)) = driver.next_move(game.position()) else { return };
        let mut next = game.clone();
        next.play(mv);
        if next.outcome().is_some() || (events.has(goal) && stops_short) {
            return;
        }
        *game = next;
        if events.has(goal) {
            return;
        }
    }
}
