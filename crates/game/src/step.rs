//! The steps of a stored game, which is replayed without its engines.

use std::fmt::Write;

use kriegbench_board::{Color, Ending, MoveInfo, Outcome, Rules};
use kriegbench_notation::Notation;
use kriegbench_referee::Answer;

use crate::{Conditions, Error, Note, Record};

/// One attempt of a stored game, or one move of its opening.
#[derive(Clone, Debug)]
pub struct Step {
    /// The ply that it belongs to, from 1, the opening included.
    pub ply: u64,
    pub side: Color,
    /// The attempt or move in UCI form.
    pub attempt: String,
    /// The referee's answer. `None` for a move that both players saw.
    pub answer: Option<Answer>,
    /// Whether the opponent heard the answer too.
    pub is_public: bool,
    /// The attempt as people write it.
    pub notation: String,
    /// The attempt as its maker would write it, where `notation` would give away hidden men.
    pub own_notation: Option<String>,
    /// The position that it led to, if a move was made.
    pub fen_after: Option<String>,
    /// What was measured of that move.
    pub note: Option<Note>,
    /// What the move does, or would do to the mover's men.
    pub info: Option<MoveInfo>,
    pub gives_check: bool,
}

impl Step {
    /// The attempt as `viewer` would write it, which is `??` if it is hidden. The referee is `None`.
    pub fn text(&self, viewer: Option<Color>) -> &str {
        if !self.is_seen_by(viewer) {
            return "??";
        }
        match &self.own_notation {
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
    pub fn steps(&self, conditions: &Conditions, notation: Notation) -> Result<Vec<Step>, Error> {
        self.variant.check_notation(notation)?;
        self.variant.game_loop().steps(conditions, self, notation).map_err(Error::Unplayable)
    }

    /// Checks that a replay has ended as the record says. An imported game may stop anywhere.
    pub(super) fn check_outcome(&self, replayed: Option<Outcome>) -> Result<(), String> {
        if replayed == Some(self.outcome) || (replayed.is_none() && self.is_imported()) {
            return Ok(());
        }
        let outcome = self.outcome;
        Err(format!("its moves do not end in the stored {} ({})", outcome.result(), outcome.ending))
    }

    /// Such a loss stands whatever the men: up to release 0.1.1, only a bare king made it a draw.
    pub(super) fn is_lost_on_time_by(&self, side: Color) -> bool {
        self.outcome == Outcome::win(!side, Ending::Time)
    }
}

/// As `to_string`, but with room for the whole FEN from the start: a replay writes one a move.
pub(super) fn fen_of(position: &impl Rules) -> String {
    const USUAL_FEN_BYTES: usize = 96;
    let mut fen = String::with_capacity(USUAL_FEN_BYTES);
    // Writing to a string cannot fail.
    let _ = write!(fen, "{position}");
    fen
}
