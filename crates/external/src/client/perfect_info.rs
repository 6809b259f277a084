//! Plain UCI, from the side that asks.

use std::fmt::Write;

use kriegbench_board::{Choice, Ending, Game, Limits, Outcome, PerfectInfoPlayer, Rules};

use crate::Dialect;
use crate::pool::Lease;
use crate::protocol::{self, Info};

pub(crate) struct PerfectInfoClient<'p, 'a> {
    lease: Lease<'p, 'a>,
    dialect: Dialect,
    /// The last `position` command, which only grows, and the moves in it.
    position: String,
    moves: usize,
}

impl<'p, 'a> PerfectInfoClient<'p, 'a> {
    pub(crate) fn new(lease: Lease<'p, 'a>, dialect: Dialect) -> Self {
        Self { lease, dialect, position: String::new(), moves: 0 }
    }

    fn catch_up<P: Rules>(&mut self, game: &Game<P>) {
        if self.position.is_empty() {
            self.position = protocol::write_start(game.start(), self.dialect);
        }
        for mv in &game.moves()[self.moves..] {
            if self.moves == 0 {
                self.position.push_str(" moves");
            }
            // Writing to a string cannot fail.
            let _ = write!(self.position, " {mv}");
            self.moves += 1;
        }
    }
}

impl<P: Rules> PerfectInfoPlayer<P> for PerfectInfoClient<'_, '_> {
    fn choose(&mut self, game: &Game<P>, limits: &Limits<'_>) -> Result<Choice<P::Move>, Ending> {
        self.catch_up(game);
        let engine = self.lease.engine();
        let mut info = Info::default();
        engine.process.send(&self.position);
        let text = engine.go(limits, &[], |line| info.update(line));
        let clock = limits.clocks[game.position().side_to_move() as usize];
        self.lease.keep_search(text.as_ref().ok(), clock.map(|clock| clock.left + clock.increment));
        let text = text?;
        let Some(mv) = game.position().find_move(&text.to_ascii_lowercase()) else {
            let text: String = text.chars().take(20).collect();
            self.lease.engine().fault =
                Some(format!("it played {text:?}, which is not legal in {}", game.position()));
            return Err(Ending::IllegalMove);
        };
        let mut choice = Choice::new(mv);
        choice.score = info.score;
        choice.depth = info.depth;
        Ok(choice)
    }

    fn finish(&mut self, outcome: Outcome) {
        self.lease.finish(outcome);
    }
}
