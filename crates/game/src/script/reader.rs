//! Following a script through the answers of one game.

use kriegbench_referee::{Answer, Attempt, Setup, View, Whose};

use super::line::{Cursor, Heard, Mark, Script};
use super::retries::Retries;

pub struct ScriptReader<'a> {
    view: View,
    cursor: Cursor<'a>,
    retries: Retries,
    heard: Heard,
    /// The mark of the step whose answer is due. A retry's answer is nothing to the line.
    awaited: Option<Mark>,
}

impl<'a> ScriptReader<'a> {
    pub fn new(script: &'a Script, setup: &Setup) -> Self {
        Self {
            view: View::new(setup),
            cursor: Cursor::new(&script.steps),
            retries: Retries::default(),
            heard: Heard::default(),
            awaited: None,
        }
    }

    /// The attempt that the script makes now, if any. It is never `nonsense`.
    pub fn next_attempt(&mut self) -> Option<Attempt> {
        while let Some(attempt) = self.retries.next_move().map(Attempt::Move) {
            if self.view.makes_sense(attempt) {
                return Some(attempt);
            }
        }
        loop {
            let step = self.cursor.next_step(self.heard)?;
            if let (Mark::Retry, Attempt::Move(mv)) = (step.mark, step.attempt) {
                self.retries.add(mv, self.view.army());
            }
            if self.view.makes_sense(step.attempt) {
                self.awaited = Some(step.mark);
                return Some(step.attempt);
            }
            if step.mark != Mark::Retry {
                self.cursor = Cursor::default();
            }
            self.heard = Heard::after_own(step.mark, &Answer::Nonsense);
        }
    }

    pub fn hear(&mut self, whose: Whose, answer: &Answer) {
        self.view.hear(whose, answer);
        if whose == Whose::Opponent {
            self.heard.hear_opponent(answer);
            self.retries.start_turn(self.view.army());
        } else if let Some(mark) = self.awaited.take() {
            self.heard = Heard::after_own(mark, answer);
        }
    }
}
