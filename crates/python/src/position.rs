//! `Position`: a whole board, true or imagined.

use kriegbench_board::{self as board, Color, Piece, Rules, side_name};
use kriegbench_referee::{Attempt, answer};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::answer::Answer;
use crate::words;

/// In centipawns, for each of [`Piece::ALL`].
const VALUES: [u32; Piece::NUM] = [100, 300, 300, 500, 900, 0];

/// A position of chess. It never changes: each move gives a new one.
#[pyclass(frozen, eq, str = "{0}", module = "kriegbench")]
#[derive(PartialEq)]
pub(crate) struct Position(pub(crate) board::Position);

#[pymethods]
impl Position {
    #[new]
    #[pyo3(signature = (fen=None))]
    fn new(fen: Option<&str>) -> PyResult<Self> {
        words::position(fen).map(Self)
    }

    #[getter]
    fn fen(&self) -> String {
        self.0.to_string()
    }

    #[getter]
    fn turn(&self) -> &'static str {
        side_name(self.0.side_to_move())
    }

    #[getter]
    fn is_check(&self) -> bool {
        self.0.is_in_check()
    }

    #[getter]
    fn ending(&self) -> Option<&'static str> {
        self.0.outcome().map(|outcome| outcome.ending.word())
    }

    fn men<'py>(&self, py: Python<'py>, side: &str) -> PyResult<Bound<'py, PyDict>> {
        words::men(py, self.0.army(words::side(side)?))
    }

    fn piece_at(&self, square: &str) -> PyResult<Option<char>> {
        Ok(self.0.man_on(words::square(square)?).map(|(_, piece)| piece.into()))
    }

    fn king(&self, side: &str) -> PyResult<String> {
        Ok(self.0.army(words::side(side)?).king().to_string())
    }

    fn material(&self, side: &str) -> PyResult<u32> {
        let army = self.0.army(words::side(side)?);
        let values = Piece::ALL.into_iter().zip(VALUES);
        Ok(values.map(|(piece, value)| army.of(piece).len() * value).sum())
    }

    fn attackers(&self, side: &str, square: &str) -> PyResult<Vec<String>> {
        let side = words::side(side)?;
        let found = self.0.army(side).attackers(side, words::square(square)?, self.0.occupied());
        Ok(found.iter().map(|square| square.to_string()).collect())
    }

    fn legal_moves(&self) -> Vec<String> {
        self.0.sorted_moves().iter().map(ToString::to_string).collect()
    }

    fn is_legal(&self, r#move: &str) -> bool {
        self.0.find_move(r#move).is_some()
    }

    fn play(&self, r#move: &str) -> PyResult<Self> {
        let mv = words::uci_move(r#move)?;
        if !self.0.is_legal(mv) {
            return Err(words::error(format!("{mv} is not legal in {}", self.0)));
        }
        let mut after = self.0;
        after.play(mv);
        Ok(Self(after))
    }

    fn answer(&self, attempt: &str, rules: &str) -> PyResult<Answer> {
        Ok(Answer(answer(&words::rules(rules)?, &self.0, Attempt::read(attempt))))
    }

    fn moves_answered(&self, answer: &Answer, rules: &str) -> PyResult<Vec<String>> {
        let rules = words::rules(rules)?;
        let mut moves = self.0.sorted_moves();
        moves.retain(|&mv| {
            kriegbench_referee::answer(&rules, &self.0, Attempt::Move(mv)) == answer.0
        });
        Ok(moves.iter().map(ToString::to_string).collect())
    }

    fn relocate(&self, origin: &str, target: &str) -> PyResult<Option<Self>> {
        let origin = words::square(origin)?;
        let target = words::square(target)?;
        let (Some((side, piece)), None) = (self.0.man_on(origin), self.0.man_on(target)) else {
            return Ok(None);
        };
        let mut armies = Color::ALL.map(|side| *self.0.army(side));
        armies[side as usize].remove(origin);
        armies[side as usize].put(piece, target);
        let new = |en_passant| board::Position::new(armies, self.0.side_to_move(), en_passant);
        Ok(new(self.0.en_passant()).or_else(|_| new(None)).ok().map(Self))
    }

    fn __repr__(&self) -> String {
        format!("Position('{}')", self.0)
    }

    fn __hash__(&self) -> u64 {
        self.0.key()
    }

    fn __getnewargs__(&self) -> (String,) {
        (self.fen(),)
    }
}
