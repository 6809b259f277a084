//! Going through a stored game, with no engine.

use kriegbench_board::{Color, Outcome};
use kriegbench_notation::Notation;
use kriegbench_referee::Answer;

use super::{Conditions, Note, Record};
use crate::error::Error;

/// One attempt of a stored game, or one move of its opening.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step {
    /// The ply that it belongs to, from 1, the opening included.
    pub ply: u64,
    /// Whose it is.
    pub side: Color,
    /// The attempt or move in UCI form.
    pub attempt: String,
    /// The referee's answer. `None` for a move that both players saw.
    pub answer: Option<Answer>,
    /// Whether the opponent heard the answer too.
    pub is_public: bool,
    /// The attempt as people write it.
    pub(crate) notation: String,
    /// The same for its maker, where that would tell it of hidden men.
    pub(crate) own_notation: Option<String>,
    /// The position that it led to, if a move was made.
    pub fen_after: Option<String>,
    /// What was measured of that move.
    pub note: Option<Note>,
}

impl Step {
    /// The attempt as `viewer` would write it, which is `??` if it is hidden. The referee is `None`.
    pub fn text(&self, viewer: Option<Color>) -> &str {
        match &self.own_notation {
            _ if !self.is_seen_by(viewer) => "??",
            Some(own) if viewer.is_some() => own,
            _ => &self.notation,
        }
    }

    /// Whether `viewer` knows that this step took place. The referee is `None`.
    pub fn is_heard_by(&self, viewer: Option<Color>) -> bool {
        self.is_public || viewer != Some(!self.side)
    }

    /// Whether `viewer` knows what was attempted. An answer to `any` gives the question away.
    pub fn is_seen_by(&self, viewer: Option<Color>) -> bool {
        matches!(self.answer, None | Some(Answer::Any(_))) || viewer != Some(!self.side)
    }
}

impl Record {
    /// Every step of the game, checked against the rules.
    ///
    /// # Errors
    /// If a stored move, answer or outcome is not what the rules give.
    pub fn steps(&self, conditions: &Conditions, notation: Notation) -> Result<Vec<Step>, Error> {
        self.variant.check_notation(notation)?;
        self.variant.game_loop().steps(conditions, self, notation).map_err(Error::Unplayable)
    }

    pub(crate) fn check_outcome(&self, by_the_rules: Option<Outcome>) -> Result<(), String> {
        if by_the_rules == Some(self.outcome) {
            return Ok(());
        }
        let (result, ending) = (self.outcome.result(), self.outcome.ending);
        Err(format!("its moves do not end in the stored {result} ({ending})"))
    }
}
