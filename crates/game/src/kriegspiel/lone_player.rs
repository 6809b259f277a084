//! One player of a game, for a caller that acts as the referee and the opponent itself.

use kriegbench_board::{Color, Ending, Outcome, Position};
use kriegbench_referee::{Answer, Attempt, Player, Referee, Setup, Whose};

use super::code;
use super::setup::{draws_after, new_referee, player_setup};
use crate::players::Timer;
use crate::{Conditions, Error, PlayerFactory, Record, ScheduledGame, opening};

/// It is told that its game is over when it is dropped, so that its process can be used again.
pub struct LonePlayer<'a> {
    player: Box<dyn Player + 'a>,
    timer: Timer<'a>,
    factory: &'a PlayerFactory<'a>,
    name: &'a str,
    has_forfeited: bool,
}

impl Conditions {
    /// What `side` is told before a game of Kriegspiel that has no random opening, with no seed.
    pub fn kriegspiel_setup(&self, side: Color) -> Result<Setup, String> {
        let opening = opening::play::<Position>(self, 0)?.game;
        Ok(Setup::new(side, self.referee, draws_after(&opening), *opening.position(), 0))
    }

    /// The position in which the players of Kriegspiel begin, if every game has the same.
    pub fn fixed_kriegspiel_start(&self) -> Option<Position> {
        if self.book.is_some() || self.opening.random_plies > 0 {
            return None;
        }
        opening::play(self, 0).ok().map(|opening| *opening.game.position())
    }
}

impl<'a> ScheduledGame<'a> {
    /// The referee of this game of Kriegspiel before the first attempt, and the position then.
    pub fn referee(&self) -> Result<(Referee, Position), Error> {
        let opening = opening::play(&self.conditions, self.seed).map_err(Error::Unplayable)?;
        Ok((new_referee(&self.conditions, &opening.game), *opening.game.position()))
    }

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

impl Record {
    /// The attempts of a game of Kriegspiel with their answers, as they are stored.
    pub fn exchanges(&self) -> impl Iterator<Item = (Attempt, Answer)> + '_ {
        self.attempts.split_whitespace().map_while(|text| code::read(text, self.outcome.ending))
    }
}
