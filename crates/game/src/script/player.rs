//! A player whose first attempts are made for it.

use kriegbench_board::{Ending, Limits, Outcome};
use kriegbench_referee::{Answer, Attempt, Belief, Player, Setup, Whose};

use super::line::Script;
use super::reader::ScriptReader;

/// The engine hears every answer from the start, so it can take over wherever the line ends.
pub struct ScriptedPlayer<'a> {
    reader: ScriptReader<'a>,
    engine: Box<dyn Player + 'a>,
}

impl<'a> ScriptedPlayer<'a> {
    pub fn new(script: &'a Script, setup: &Setup, engine: Box<dyn Player + 'a>) -> Self {
        Self { reader: ScriptReader::new(script, setup), engine }
    }
}

impl Player for ScriptedPlayer<'_> {
    fn attempt(&mut self, limits: &Limits<'_>) -> Result<Attempt, Ending> {
        self.reader.next_attempt().map_or_else(|| self.engine.attempt(limits), Ok)
    }

    fn hear(&mut self, whose: Whose, answer: &Answer) {
        self.reader.hear(whose, answer);
        self.engine.hear(whose, answer);
    }

    fn belief(&self) -> Option<Belief> {
        self.engine.belief()
    }

    fn finish(&mut self, outcome: Outcome) {
        self.engine.finish(outcome);
    }
}
