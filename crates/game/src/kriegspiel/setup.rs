//! Where the referee and the players take over from the opening.

use kriegbench_board::{Color, DrawRules, Game, Position};
use kriegbench_referee::{Referee, Setup};

use crate::{Conditions, Error, ScheduledGame, opening, seed};

impl Conditions {
    /// What `side` is told before a game of Kriegspiel that has no random opening, with no seed.
    pub fn kriegspiel_setup(&self, side: Color) -> Result<Setup, String> {
        let opening = opening::play::<Position>(self, 0)?.game;
        Ok(Setup::new(side, self.referee, draws_after(&opening), *opening.position(), 0))
    }

    /// The position in which the players of Kriegspiel begin, if every game has the same.
    pub fn fixed_kriegspiel_start(&self) -> Option<Position> {
        if self.book.is_some() || self.opening.is_seeded() {
            return None;
        }
        opening::play(self, 0).ok().map(|opening| *opening.game.position())
    }
}

impl ScheduledGame<'_> {
    /// The referee of this game of Kriegspiel before the first attempt, and the position then.
    pub fn referee(&self) -> Result<(Referee, Position), Error> {
        let opening = opening::play(&self.conditions, self.seed).map_err(Error::Unplayable)?;
        Ok((new_referee(&self.conditions, &opening.game), *opening.game.position()))
    }
}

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
fn draws_after(opening: &Game<Position>) -> DrawRules {
    let mut draws = opening.draw_rules();
    draws.max_plies = draws.max_plies.saturating_sub(opening.moves().len() as u32);
    draws
}
