//! Plain UCI, from the side that asks.

use std::fmt::Write;

use kriegbench_board::{
    Choice, Color, DrawRules, Ending, Game, Limits, Outcome, PerfectInfoPlayer, Rules,
};

use crate::pool::{EnginePool, Lease};
use crate::protocol::{self, Info};
use crate::{Dialect, Program, StartError};

struct PerfectInfoClient<'p, 'a> {
    lease: Lease<'p, 'a>,
    dialect: Dialect,
    /// The last `position` command, which only grows, and the moves in it.
    position: String,
    moves: usize,
}

impl<'a> EnginePool<'a> {
    /// `program` as one side of one perfect-information game.
    pub fn perfect_info_player<P: Rules>(
        &self,
        program: &Program,
        label: &str,
        dialect: Dialect,
        side: Color,
        seed: u64,
        draws: DrawRules,
    ) -> Result<impl PerfectInfoPlayer<P> + use<'_, 'a, P>, StartError> {
        // Those of the last game may not have been taken.
        self.take_searches();
        let options = [("Seed", seed.to_string()), ("Rules", protocol::write_draws(draws))];
        let lease = self.lease(program, label, side, dialect, &options)?;
        Ok(PerfectInfoClient { lease, dialect, position: String::new(), moves: 0 })
    }
}

impl PerfectInfoClient<'_, '_> {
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
        let find = |text: &str| game.position().find_move(text);
        let Some(mv) = find(&text).or_else(|| find(&text.to_ascii_lowercase())) else {
            let text: String = text.chars().take(20).collect();
            self.lease.engine().fault =
                Some(format!("it played {text:?}, which is not legal in {}", game.position()));
            return Err(Ending::IllegalMove);
        };
        Ok(Choice { mv, score: info.score, depth: info.depth })
    }

    fn finish(&mut self, outcome: Outcome) {
        self.lease.finish(outcome);
    }
}
