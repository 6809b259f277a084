//! `Answer`.

use kriegbench_board::Ending;
use kriegbench_referee::{self as referee, Announcement, Any, Tries, Victim};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::words;

/// What the referee says to an attempt.
#[pyclass(frozen, eq, hash, str = "{0}", module = "kriegbench")]
#[derive(PartialEq, Hash)]
pub(crate) struct Answer(pub(crate) referee::Answer);

impl Answer {
    fn announcement(&self) -> Announcement {
        match self.0 {
            referee::Answer::Moved(announcement) => announcement,
            _ => Announcement::default(),
        }
    }
}

#[pymethods]
impl Answer {
    #[new]
    fn new(text: &str) -> PyResult<Self> {
        let refuse = || words::error(format!("{text:?} is no answer of the referee"));
        referee::Answer::read(text).map(Self).ok_or_else(refuse)
    }

    #[getter]
    fn kind(&self) -> &'static str {
        match self.0 {
            referee::Answer::Moved(_) => "moved",
            referee::Answer::Illegal => "illegal",
            referee::Answer::Any(_) => "any",
            referee::Answer::Nonsense => "nonsense",
        }
    }

    #[getter]
    fn capture(&self) -> Option<String> {
        self.announcement().capture.map(|capture| capture.square.to_string())
    }

    #[getter]
    fn victim(&self) -> Option<&'static str> {
        Some(if self.announcement().capture?.victim? == Victim::Pawn { "pawn" } else { "piece" })
    }

    #[getter]
    fn en_passant(&self) -> bool {
        self.announcement().capture.is_some_and(|capture| capture.en_passant)
    }

    #[getter]
    fn promotion(&self) -> bool {
        self.announcement().promotion
    }

    #[getter]
    fn checks(&self) -> Vec<String> {
        self.announcement().checks.lines().map(|line| format!("{line:?}").to_lowercase()).collect()
    }

    #[getter]
    fn tries(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        match self.announcement().tries {
            None => Ok(py.None()),
            Some(Tries::Yes) => true.into_py_any(py),
            Some(Tries::Count(count)) => count.into_py_any(py),
            Some(Tries::Pawns(pawns)) => {
                pawns.iter().map(|square| square.to_string()).collect::<Vec<_>>().into_py_any(py)
            }
        }
    }

    #[getter]
    fn any(&self) -> Option<bool> {
        if let referee::Answer::Any(any) = self.0 { Some(any == Any::Yes) } else { None }
    }

    #[getter]
    fn ending(&self) -> Option<&'static str> {
        self.announcement().ending.map(Ending::word)
    }

    fn __repr__(&self) -> String {
        format!("Answer('{}')", self.0)
    }

    fn __getnewargs__(&self) -> (String,) {
        (self.0.to_string(),)
    }
}
