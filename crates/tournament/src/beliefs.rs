//! What the players of a stored Kriegspiel game believed. It is not stored: they hear the game again.

use std::sync::atomic::AtomicBool;

use kriegbench_board::Color;
use kriegbench_referee::Belief;

use crate::game::{PlayerFactory, PlayerKind};
use crate::{Entrant, Error, Game, Obstacle, Run, Step};

/// One player's beliefs through a game.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Beliefs {
    /// Its belief after no step, after one, and so on. It ends early where no more is known.
    pub after: Vec<Option<Belief>>,
    /// Why these are not what it believed then, or why there are none.
    pub obstacle: Option<Obstacle>,
}

impl Run {
    /// White's beliefs and Black's. This starts any external engine that is still as it was, unless
    /// there is a `budget`: then only built-in players with at most so many particles are asked.
    ///
    /// # Errors
    /// If the game is from another run, or `stop` is set.
    pub fn beliefs(
        &self,
        game: &Game,
        steps: &[Step],
        budget: Option<u32>,
        stop: &AtomicBool,
    ) -> Result<[Beliefs; 2], Error> {
        let (fixture, pool) = (self.fixture(game)?, PlayerFactory::new(stop, None));
        let mut found = [Beliefs::default(), Beliefs::default()];
        if game.record.variant.is_open() {
            return Ok(found);
        }
        for (side, beliefs) in Color::ALL.into_iter().zip(&mut found) {
            let entrant = fixture.engines[side as usize];
            if !budget.is_none_or(|budget| is_within(entrant, budget)) {
                continue;
            }
            beliefs.obstacle =
                self.obstacle(entrant).filter(|obstacle| !matches!(obstacle, Obstacle::Clock(_)));
            if !matches!(beliefs.obstacle, None | Some(Obstacle::Revision)) {
                continue;
            }
            match fixture.replay_beliefs(side, steps, game.record.outcome, &pool) {
                Ok(after) => beliefs.after = after,
                Err(error @ (Error::Interrupted | Error::Unplayable(_))) => return Err(error),
                Err(_) => {
                    beliefs.obstacle = Some(Obstacle::Program(
                        entrant.name.clone(),
                        "it will not start".to_owned(),
                    ))
                }
            }
        }
        Ok(found)
    }
}

fn is_within(entrant: &Entrant, particles: u32) -> bool {
    matches!(&entrant.player, PlayerKind::Builtin(settings) if settings.particles <= particles)
}
