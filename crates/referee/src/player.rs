//! The boundary between a Kriegspiel player and the truth.

use kriegbench_board::{Color, DrawRules, Ending, Limits, Outcome, Position};

use crate::{Answer, Attempt, Belief, RuleSet};

/// All that a player is given before a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Setup {
    pub side: Color,
    /// What the referee announces.
    pub rules: RuleSet,
    /// The automatic draws, with plies counted from `start`.
    pub draws: DrawRules,
    /// The position after any opening, which both players know.
    pub start: Position,
    /// The player's own seed. It tells nothing of the opponent's.
    pub seed: u64,
}

impl Setup {
    pub fn new(side: Color, rules: RuleSet, draws: DrawRules, start: Position, seed: u64) -> Self {
        Self { side, rules, draws, start, seed }
    }
}

/// Whose attempt an answer is to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Whose {
    /// The listener's own, which it therefore knows.
    Own(Attempt),
    /// The opponent's, which the listener does not learn.
    Opponent,
}

/// One side of one game of Kriegspiel. It is made from a [`Setup`] and then gets only answers.
pub trait Player {
    /// The next attempt. Called only on the player's turn, in a game that is not over.
    ///
    /// # Errors
    /// With the ending by which the player forfeits, such as [`Ending::Crash`].
    fn attempt(&mut self, limits: &Limits<'_>) -> Result<Attempt, Ending>;

    /// Takes in an answer that the rule set lets this player hear.
    fn hear(&mut self, whose: Whose, answer: &Answer);

    /// Where the player thinks the enemy's men are, if it keeps such a belief.
    fn belief(&self) -> Option<Belief> {
        None
    }

    /// Whether it can hear the answer to an attempt that was made for it.
    fn takes_over(&self) -> bool {
        false
    }

    /// Learns how the game ended. A game that is given up is not announced.
    fn finish(&mut self, _outcome: Outcome) {}
}
