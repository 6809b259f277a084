//! What a player of a stored Kriegspiel game believed. Beliefs are not stored, so the player is
//! taken through the game again.

use kriegbench_board::{Color, Outcome, Position};
use kriegbench_referee::{Attempt, Belief, Setup, Whose};

use super::{Fixture, PlayerFactory, Step, kriegspiel, opening, seed};
use crate::error::Error;

impl Fixture<'_> {
    /// The belief of `side` after none of `steps`, after one, and so on. The list ends early where
    /// a player that is not built in departs from the stored game, and is empty for an open game.
    ///
    /// # Errors
    /// If the opening is not playable, the player will not start, or the stop flag is set.
    pub(crate) fn replay_beliefs(
        &self,
        side: Color,
        steps: &[Step],
        outcome: Outcome,
        factory: &PlayerFactory<'_>,
    ) -> Result<Vec<Option<Belief>>, Error> {
        let mut beliefs = Vec::new();
        if self.conditions.variant.is_open() {
            return Ok(beliefs);
        }
        let (opening, _) =
            opening::open::<Position>(&self.conditions, self.seed).map_err(Error::Unplayable)?;
        let setup = Setup::new(
            side,
            self.conditions.referee,
            kriegspiel::draws_after(&opening),
            *opening.position(),
            seed::of_player(self.seed, side),
        );
        let entrant = self.engines[side as usize];
        let mut player = factory.kriegspiel_player(entrant, &setup)?;
        let mut timers = self.timekeepers(factory);
        let timer = &mut timers[side as usize];
        for step in steps {
            let Some(answer) = &step.answer else {
                beliefs.push(None);
                continue;
            };
            let attempt = Attempt::read(&step.attempt);
            let is_own_turn = step.side == side;
            // Choosing advances the player's RNG, and an external engine gives its belief with its
            // choice.
            let mut has_departed = false;
            if is_own_turn {
                has_departed = timer.time(|limits| player.attempt(limits)) != Ok(attempt);
            }
            factory.check_stop()?;
            beliefs.push(player.belief());
            if has_departed && !entrant.is_built_in() {
                // It would take the stored answer for that of its new attempt.
                break;
            }
            if is_own_turn && step.fen_after.is_some() {
                timer.complete_move();
            }
            if step.is_heard_by(Some(side)) {
                let whose = if is_own_turn { Whose::Own(attempt) } else { Whose::Opponent };
                player.hear(whose, answer);
            }
        }
        if beliefs.len() == steps.len() {
            beliefs.push(player.belief());
        }
        player.finish(outcome);
        Ok(beliefs)
    }
}
