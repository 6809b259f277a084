//! Where the referee and the players take over from the opening.

use kriegbench_board::{Color, DrawRules, Game, Position};
use kriegbench_referee::{Referee, Setup};

use crate::{Conditions, ScheduledGame, seed};

/// The referee, who takes over after `opening`.
pub(super) fn new_referee(conditions: &Conditions, opening: &Game<Position>) -> Referee {
    Referee::new(conditions.referee, draws_after(opening), *opening.position())
}

/// All that `side` is told before it plays on from `opening`.
pub(super) fn player_setup(
    scheduled: &ScheduledGame<'_>,
    opening: &Game<Position>,
    side: Color,
) -> Setup {
    let seed = seed::of_player(scheduled.seed, side);
    Setup::new(side, scheduled.conditions.referee, draws_after(opening), *opening.position(), seed)
}

/// The draw rules for the rest of a game. The opening counts towards the limit on plies.
pub(super) fn draws_after(opening: &Game<Position>) -> DrawRules {
    let mut draws = opening.draw_rules();
    draws.max_plies = draws.max_plies.saturating_sub(opening.moves().len() as u32);
    draws
}
