//! Games that seem cut short.

use super::{Game, PgnError};

/// A missing result after the moves is a sign of a cut only if it is not the file's habit.
#[derive(Default)]
pub(super) struct Endings {
    is_any_terminated: bool,
    unterminated: u64,
    first_unterminated: Option<PgnError>,
    /// Whether the last game stops within a line, though its tag has a result.
    stops_abruptly: bool,
}

impl Endings {
    pub(super) fn add(&mut self, game: &Game) {
        if game.tags.is_empty() {
            return;
        }
        self.stops_abruptly = false;
        if game.terminator.is_some() {
            self.is_any_terminated = true;
        } else if game.result().is_ok() {
            self.unterminated += 1;
            self.first_unterminated.get_or_insert_with(|| game.fault(""));
            self.stops_abruptly = game.result() != Ok("*")
                && !game.text.ends_with(|symbol: char| symbol.is_whitespace() || symbol == ']');
        }
    }

    pub(super) fn warning(&self) -> Option<PgnError> {
        let first = self.first_unterminated.as_ref()?;
        let is_habit = !self.is_any_terminated && (self.unterminated > 1 || !self.stops_abruptly);
        if is_habit {
            return None;
        }
        let mut reason = "no result follows the moves, so the game may be cut short".to_owned();
        if self.unterminated > 1 {
            reason += &format!(". Such games in the file: {}", self.unterminated);
        }
        Some(PgnError { reason, ..*first })
    }
}
