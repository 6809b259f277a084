//! From a table's verdict to the outcome of a game.

use kriegbench_board::{Color, DrawRules, Ending, Outcome};

/// The plies for which the tables were computed.
pub(super) const FIFTY_MOVES: u32 = 100;

/// What a table says of a position.
pub(super) struct Verdict {
    pub(super) winner: Option<Color>,
    /// Whether the fifty-move rule would spoil the win.
    pub(super) is_too_slow: bool,
}

impl Verdict {
    /// The outcome, unless it depends on a count of reversible plies that the tables do not know.
    pub(super) fn outcome(
        &self,
        heeds_fifty_moves: Option<bool>,
        draws: DrawRules,
    ) -> Option<Outcome> {
        let is_drawn = match heeds_fifty_moves {
            Some(heeds) => heeds && self.is_too_slow,
            None => {
                let is_stricter = draws.reversible_plies < FIFTY_MOVES;
                if self.winner.is_some() && is_stricter != self.is_too_slow {
                    return None;
                }
                is_stricter
            }
        };
        Some(Outcome { winner: self.winner.filter(|_| !is_drawn), ending: Ending::Adjudication })
    }
}
