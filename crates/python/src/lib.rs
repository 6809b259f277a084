//! The compiled half of the Python package. `kriegbench/_native.pyi` has the types and the documentation.

mod answer;
mod arrow;
mod position;
mod referee;
mod view;
mod words;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use kriegbench_referee::RuleSet;
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::answer::Answer;
    #[pymodule_export]
    use crate::arrow::arrow_stream;
    #[pymodule_export]
    use crate::position::Position;
    #[pymodule_export]
    use crate::referee::Referee;
    #[pymodule_export]
    use crate::view::View;
    use crate::words;

    #[pyfunction]
    fn run_command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| kriegbench_cli::run(arguments))
    }

    /// The seed that one side gets in the game with this seed.
    #[pyfunction]
    fn player_seed(seed: u64, side: &str) -> PyResult<u64> {
        Ok(kriegbench_game::seed::of_player(seed, words::side(side)?))
    }

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        let names = RuleSet::ALL.iter().map(|rules| rules.name);
        module.add("RULE_SETS", pyo3::types::PyTuple::new(module.py(), names)?)?;
        module.add("__version__", env!("CARGO_PKG_VERSION"))
    }
}
