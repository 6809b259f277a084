//! `View`.

use std::collections::BTreeMap;

use kriegbench_board::{self as board, Army, DrawRules, side_name};
use kriegbench_referee::{self as referee, Attempt, Setup, Whose};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::answer::Answer;
use crate::position::Position;
use crate::words;

/// What one player knows for certain: its own men, and what it may attempt.
#[pyclass(module = "kriegbench")]
pub(crate) struct View(referee::View);

#[pymethods]
impl View {
    #[new]
    #[pyo3(signature = (side, rules="standard", fen=None))]
    fn new(side: &str, rules: &str, fen: Option<&str>) -> PyResult<Self> {
        let side = words::side(side)?;
        let start = words::position(fen)?;
        let setup = Setup::new(side, words::rules(rules)?, DrawRules::KRIEGSPIEL, start, 0);
        Ok(Self(referee::View::new(&setup)))
    }

    #[getter]
    fn side(&self) -> &'static str {
        side_name(self.0.side())
    }

    #[getter]
    fn is_on_turn(&self) -> bool {
        self.0.is_on_turn()
    }

    #[getter]
    fn refused(&self) -> Vec<String> {
        self.0.refused().iter().map(ToString::to_string).collect()
    }

    fn men<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        words::men(py, self.0.army())
    }

    fn candidates(&self) -> Vec<String> {
        self.0.candidates().map(|attempt| attempt.to_string()).collect()
    }

    fn why_nonsense(&self, attempt: &str) -> Option<String> {
        self.0.why_nonsense(Attempt::read(attempt))
    }

    #[pyo3(signature = (attempt, answer))]
    fn hear(&mut self, attempt: Option<&str>, answer: &Answer) -> PyResult<()> {
        let whose = attempt.map_or(Whose::Opponent, |text| Whose::Own(Attempt::read(text)));
        let heard = self.0.try_hear(whose, &answer.0);
        heard.map_err(|reason| words::error(format!("`{}` cannot be heard: {reason}", answer.0)))
    }

    fn imagine(&self, enemy: BTreeMap<String, char>) -> PyResult<Option<Position>> {
        let side = self.0.side();
        let mut armies = [Army::default(); 2];
        armies[side as usize] = *self.0.army();
        for (square, letter) in enemy {
            let square = words::square(&square)?;
            if self.0.army().men().has(square) {
                return Ok(None);
            }
            armies[!side as usize].put(words::piece(letter)?, square);
        }
        let turn = if self.0.is_on_turn() { side } else { !side };
        Ok(board::Position::new(armies, turn, None).ok().map(Position))
    }
}
