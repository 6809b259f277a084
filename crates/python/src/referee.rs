//! `Referee`.

use kriegbench_board::{DrawRules, side_name};
use kriegbench_referee::{self as referee, Attempt, RuleSet};
use pyo3::prelude::*;

use crate::answer::Answer;
use crate::position::Position;
use crate::words;

/// The referee of one game, who shows the board to nobody until the end.
#[pyclass(module = "kriegbench")]
pub(crate) struct Referee {
    referee: referee::Referee,
    rules: RuleSet,
}

#[pymethods]
impl Referee {
    #[new]
    #[pyo3(signature = (rules="standard", fen=None, *, reversible_plies=100, repetition=false, max_plies=1000))]
    fn new(
        rules: &str,
        fen: Option<&str>,
        reversible_plies: u32,
        repetition: bool,
        max_plies: u32,
    ) -> PyResult<Self> {
        let rules = words::rules(rules)?;
        let draws = DrawRules { reversible_plies, repetition, max_plies };
        Ok(Self { referee: referee::Referee::new(rules, draws, words::position(fen)?), rules })
    }

    fn judge(&mut self, attempt: &str) -> Answer {
        Answer(self.referee.judge(Attempt::read(attempt)))
    }

    fn is_public(&self, answer: &Answer) -> bool {
        self.rules.is_public(&answer.0)
    }

    #[getter]
    fn turn(&self) -> &'static str {
        side_name(self.referee.side_to_move())
    }

    #[getter]
    fn result(&self) -> Option<&'static str> {
        self.referee.outcome().map(|outcome| outcome.result())
    }

    #[getter]
    fn ending(&self) -> Option<&'static str> {
        self.referee.outcome().map(|outcome| outcome.ending.word())
    }

    #[getter]
    fn final_position(&self) -> Option<Position> {
        self.referee.final_position().copied().map(Position)
    }
}
