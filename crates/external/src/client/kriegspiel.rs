//! Kriegspiel over UCI, from the side that asks.

use kriegbench_board::{Ending, Limits, Outcome};
use kriegbench_referee::{Answer, Attempt, Belief, Player, Setup, View, Whose};

use crate::pool::{EnginePool, Lease};
use crate::protocol::{self, Info};
use crate::{Dialect, Program, StartError};

struct KriegspielClient<'p, 'a> {
    lease: Lease<'p, 'a>,
    /// What it said with its last attempt.
    belief: Option<Belief>,
    /// What it has said of its search, over all the attempts of this turn.
    info: Info,
    /// Whether the next answer to its side is to its own `bestmove`.
    has_attempted: bool,
    /// What the engine knows for certain, and no more.
    view: View,
    /// Its last attempt, and why that is `nonsense`, if it is.
    nonsense: Option<String>,
    takes_over: bool,
}

impl<'a> EnginePool<'a> {
    /// `program` as one side of one game of Kriegspiel.
    pub fn kriegspiel_player(
        &self,
        program: &Program,
        label: &str,
        setup: &Setup,
    ) -> Result<impl Player + use<'_, 'a>, StartError> {
        let mut lease = self.lease(program, label, setup.side, Dialect::Kriegspiel, &[])?;
        lease.engine().process.send(&protocol::write_setup(setup));
        Ok(KriegspielClient {
            takes_over: lease.engine().takes_over(),
            lease,
            belief: None,
            info: Info::default(),
            has_attempted: false,
            view: View::new(setup),
            nonsense: None,
        })
    }
}

impl Player for KriegspielClient<'_, '_> {
    fn attempt(&mut self, limits: &Limits<'_>) -> Result<Attempt, Ending> {
        self.belief = None;
        let mut candidates = Vec::new();
        if self.lease.engine().wants_candidates() {
            candidates.extend(self.view.candidates());
        }
        let text = self.lease.engine().go(limits, &candidates, |line| {
            if let Some(belief) = protocol::read_belief(line) {
                self.belief = Some(belief);
            } else {
                self.info.update(line);
            }
        })?;
        self.lease.pool.turn_info.set(self.info);
        self.has_attempted = true;
        let attempt = Attempt::read(&text.to_ascii_lowercase());
        self.nonsense = self.view.why_nonsense(attempt).map(|why| format!("{text:.20}: {why}"));
        Ok(attempt)
    }

    /// The line goes out with the next `go`. So its timing cannot hint at private attempts, and the
    /// engine does its listening on its own clock.
    fn hear(&mut self, whose: Whose, answer: &Answer) {
        self.view.hear(whose, answer);
        if matches!(answer, Answer::Moved(_)) {
            self.info = Info::default();
        }
        if let Whose::Own(attempt) = whose
            && !std::mem::take(&mut self.has_attempted)
        {
            self.belief = None;
            self.lease.pool.turn_info.set(self.info);
            self.lease.engine().process.send(&format!("attempt {attempt}"));
        }
        let whose = if whose == Whose::Opponent { "opponent" } else { "self" };
        self.lease.engine().process.send(&format!("heard {whose} {answer}"));
    }

    fn belief(&self) -> Option<Belief> {
        self.belief.clone()
    }

    fn takes_over(&self) -> bool {
        self.takes_over
    }

    fn finish(&mut self, outcome: Outcome) {
        let line = format!("gameover {} {}", outcome.result(), outcome.ending);
        self.lease.engine().process.send(&line);
        if outcome.ending == Ending::Nonsense
            && let Some(last) = &self.nonsense
        {
            let last = last.replace(char::is_control, " ");
            self.lease.engine().fault =
                Some(format!("it forfeited by `nonsense`. Its last attempt was {last}"));
        }
        self.lease.finish(outcome);
    }
}
