//! What the players of a stored Kriegspiel game believed. It is not stored: they hear the game again.

use std::sync::atomic::AtomicBool;

use kriegbench_board::{Color, Position};
use kriegbench_external::Pool;
use kriegbench_referee::{Attempt, Belief, Setup, Whose};

use super::{check_stop, kriegspiel, opening};
use crate::entrant::Brain;
use crate::{Entrant, Error, Game, Obstacle, Run, Step, seed};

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
        let (fixture, pool) = (self.fixture(game)?, Pool::new(stop, None));
        let mut found = [Beliefs::default(), Beliefs::default()];
        if game.record.variant.is_open() {
            return Ok(found);
        }
        let (opening, _) = opening::open::<Position>(&fixture.conditions, fixture.seed)
            .map_err(Error::Unplayable)?;
        for ((side, beliefs), mut timer) in
            Color::ALL.into_iter().zip(&mut found).zip(fixture.timekeepers(&pool))
        {
            let entrant = fixture.engines[side as usize];
            if !budget.is_none_or(|budget| is_within(entrant, budget)) {
                continue;
            }
            beliefs.obstacle =
                self.obstacle(entrant).filter(|obstacle| !matches!(obstacle, Obstacle::Clock(_)));
            let setup = Setup::new(
                side,
                fixture.conditions.referee,
                kriegspiel::draws_after(&opening),
                *opening.position(),
                seed::of_player(fixture.seed, side),
            );
            let can_be_asked = matches!(beliefs.obstacle, None | Some(Obstacle::Revision));
            let mut player = match can_be_asked.then(|| kriegspiel::seat(entrant, &setup, &pool)) {
                Some(Ok(player)) => player,
                Some(Err(_)) => {
                    beliefs.obstacle = Some(Obstacle::Program(
                        entrant.name.clone(),
                        "it will not start".to_owned(),
                    ));
                    continue;
                }
                None => continue,
            };
            for step in steps {
                let Some(answer) = &step.answer else {
                    beliefs.after.push(None);
                    continue;
                };
                // Choosing uses up dice, and an external engine gives its belief with its choice.
                let is_on_turn = step.side == side;
                let (attempt, choice) = (
                    Attempt::read(&step.attempt),
                    is_on_turn.then(|| timer.time(|limits| player.attempt(limits))),
                );
                check_stop(&pool)?;
                beliefs.after.push(player.belief());
                if choice.is_some_and(|choice| choice != Ok(attempt)) && !entrant.is_built_in() {
                    // It would take the stored answer for that of its new attempt.
                    break;
                }
                if step.fen_after.is_some() && is_on_turn {
                    timer.complete_move();
                }
                if step.is_heard_by(Some(side)) {
                    player.hear(
                        if is_on_turn { Whose::Own(attempt) } else { Whose::Opponent },
                        answer,
                    );
                }
            }
            beliefs.after.extend((beliefs.after.len() == steps.len()).then(|| player.belief()));
            player.finish(game.record.outcome);
        }
        Ok(found)
    }
}

fn is_within(entrant: &Entrant, particles: u32) -> bool {
    matches!(&entrant.brain, Brain::Builtin(settings) if settings.particles <= particles)
}
