//! What the players believed of the hidden men, found again from the record of their game.

use kriegbench_board::{Color, Ending, Position};
use kriegbench_referee::{Attempt, Belief, Whose};

use super::setup::player_setup;
use crate::{Error, Phase, PhaseBrier, PlayerFactory, Record, ScheduledGame, Step, opening};

/// What a player believed as it heard a stored game again.
#[derive(Default)]
pub struct ReplayedBeliefs {
    /// Its belief after no step, after one, and so on.
    pub after: Vec<Option<Belief>>,
    /// How it left the stored game, if that is why the list ends early.
    pub departure: Option<String>,
}

impl ScheduledGame<'_> {
    /// The belief of `side` after none of `steps`, after one, and so on. Beliefs are not stored, so
    /// a new player is taken through the game. The list ends early where a player that is not built
    /// in departs from the stored game, and is empty for a perfect-information game.
    ///
    /// # Errors
    /// If the opening is not playable, the player will not start, or the stop flag is set.
    pub fn replay_beliefs(
        &self,
        side: Color,
        steps: &[Step],
        record: &Record,
        factory: &PlayerFactory<'_>,
    ) -> Result<ReplayedBeliefs, Error> {
        if self.conditions.variant.has_perfect_info() {
            return Ok(ReplayedBeliefs::default());
        }
        let mut beliefs = Vec::new();
        let mut departure = None;
        let opening = opening::play(&self.conditions, self.seed).map_err(Error::Unplayable)?;
        let setup = player_setup(self, &opening.game, side);
        let engine = self.engine(side);
        let mut player = factory.kriegspiel_player(engine, &setup)?;
        let mut timer = self.timer(side, factory);
        let given_plies = record.given_plies();
        for step in steps {
            let Some(answer) = &step.answer else {
                beliefs.push(None);
                continue;
            };
            let attempt = Attempt::read(&step.attempt);
            let is_own_turn = step.side == side;
            // Choosing advances the player's RNG, and an external engine gives its belief with its
            // choice.
            if is_own_turn && step.ply > given_plies {
                let chosen = timer.think(|limits| player.attempt(limits));
                if chosen != Ok(attempt) && !engine.is_built_in() {
                    departure = Some(describe_departure(step, chosen));
                }
            }
            factory.check_stop()?;
            beliefs.push(player.belief());
            if departure.is_some() {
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
        if departure.is_none() {
            beliefs.push(player.belief());
        }
        player.finish(record.outcome);
        factory.check_stop()?;
        Ok(ReplayedBeliefs { after: beliefs, departure })
    }
}

/// The Brier scores of `side` in each phase, as the monitor would have had them from these `beliefs`.
pub fn brier_by_phase(side: Color, steps: &[Step], beliefs: &[Option<Belief>]) -> [PhaseBrier; 3] {
    let mut phases = <[PhaseBrier; 3]>::default();
    let before_last = &steps[..steps.len().saturating_sub(1)];
    for (step, belief) in before_last.iter().zip(beliefs.iter().skip(1)) {
        // The belief after a move is that at the first attempt of the next turn.
        if step.side != side
            && step.answer.is_some()
            && let Some(belief) = belief
            && let Some(Ok(position)) = step.fen_after.as_deref().map(str::parse::<Position>)
        {
            let score = belief.brier_score(position.army(!side).men());
            phases[Phase::of(&position) as usize].count(score, step.ply + 1);
        }
    }
    phases
}

fn describe_departure(step: &Step, chosen: Result<Attempt, Ending>) -> String {
    let ply = step.ply;
    match chosen {
        Ok(_) => format!("it no longer makes the stored attempts, so they end at ply {ply}"),
        Err(ending) => format!("it now forfeits by `{ending}`, so they end at ply {ply}"),
    }
}
