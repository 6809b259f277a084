//! One player of a game, for a caller that acts as the referee and the opponent itself.

use kriegbench_board::{Color, Ending, Outcome};
use kriegbench_referee::{Answer, Attempt, Player, Whose};

use super::setup::player_setup;
use crate::players::Timer;
use crate::{Error, PlayerFactory, ScheduledGame, opening};

/// It is told that its game is over when it is dropped, so that its process can be used again.
pub struct LonePlayer<'a> {
    player: Box<dyn Player + 'a>,
    timer: Timer<'a>,
    factory: &'a PlayerFactory<'a>,
    name: &'a str,
    has_forfeited: bool,
}

impl<'a> ScheduledGame<'a> {
    /// The player that this game has for `side`.
    pub fn lone_player(
        &self,
        side: Color,
        factory: &'a PlayerFactory<'a>,
    ) -> Result<LonePlayer<'a>, Error> {
        let opening = opening::play(&self.conditions, self.seed).map_err(Error::Unplayable)?;
        let engine = self.engine(side);
        let player = factory.kriegspiel_player(engine, &player_setup(self, &opening.game, side))?;
        let timer = self.timer(side, factory);
        Ok(LonePlayer { player, timer, factory, name: &engine.name, has_forfeited: false })
    }
}

impl LonePlayer<'_> {
    /// # Errors
    /// If the player forfeits, or the stop flag is set.
    pub fn attempt(&mut self) -> Result<Attempt, Error> {
        let attempt = self.timer.think(|limits| self.player.attempt(limits));
        self.factory.check_stop()?;
        attempt.map_err(|ending| {
            self.has_forfeited = true;
            self.player.finish(Outcome::draw(ending));
            let fault = self.factory.pool.take_fault().unwrap_or_else(|| ending.to_string());
            Error::Forfeit { engine: self.name.to_owned(), fault }
        })
    }

    pub fn hear(&mut self, whose: Whose, answer: &Answer) {
        self.player.hear(whose, answer);
        if matches!((whose, answer), (Whose::Own(_), Answer::Moved(_))) {
            self.timer.complete_move();
        }
    }
}

impl Drop for LonePlayer<'_> {
    fn drop(&mut self) {
        if !self.has_forfeited {
            self.player.finish(Outcome::draw(Ending::Adjudication));
        }
    }
}
