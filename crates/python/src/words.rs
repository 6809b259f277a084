//! Python has sides, squares, men, moves and rule sets as text.

use kriegbench_board::{Army, Color, Move, Piece, Position, Rules, Square, parse_uci, side_named};
use kriegbench_referee::RuleSet;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

pub(crate) fn error(message: impl Into<String>) -> PyErr {
    PyValueError::new_err(message.into())
}

pub(crate) fn side(name: &str) -> PyResult<Color> {
    side_named(name).ok_or_else(|| error(format!("a side is 'white' or 'black', not {name:?}")))
}

pub(crate) fn square(name: &str) -> PyResult<Square> {
    name.parse().map_err(|_| error(format!("{name:?} is not a square from a1 to h8")))
}

pub(crate) fn uci_move(text: &str) -> PyResult<Move> {
    parse_uci(text).ok_or_else(|| error(format!("{text:?} is not a move in UCI form")))
}

pub(crate) fn rules(name: &str) -> PyResult<RuleSet> {
    RuleSet::named(name).ok_or_else(|| {
        let names: Vec<&str> = RuleSet::ALL.iter().map(|rules| rules.name).collect();
        error(format!("{name:?} is not one of the rule sets {}", names.join(", ")))
    })
}

pub(crate) fn position(fen: Option<&str>) -> PyResult<Position> {
    let Some(fen) = fen else { return Ok(Position::start()) };
    let position: Position = fen.parse().map_err(|reason| error(format!("bad FEN: {reason}")))?;
    if !position.has_orthodox_castling() {
        return Err(error(
            "bad FEN: castling needs the king on the e-file and the rook in its corner",
        ));
    }
    Ok(position)
}

/// A letter of FEN, in either case.
pub(crate) fn piece(letter: char) -> PyResult<Piece> {
    Piece::try_from(letter.to_ascii_lowercase())
        .map_err(|_| error(format!("{letter:?} is not one of the letters pnbrqk")))
}

/// From each square to the letter of its man, in lower case.
pub(crate) fn men<'py>(py: Python<'py>, army: &Army) -> PyResult<Bound<'py, PyDict>> {
    let men = PyDict::new(py);
    for square in army.men() {
        men.set_item(square.to_string(), army.piece_on(square).map(char::from))?;
    }
    Ok(men)
}
