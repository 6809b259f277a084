//! A line, and what it is worth.

use kriegbench_board::Move;
use kriegbench_game::script::ScriptStep;
use kriegbench_referee::Attempt;

/// What each step costs a line, so that of two that do alike the shorter wins.
pub(super) const STEP_COST: f64 = 0.003;

#[derive(Clone)]
pub(super) struct ValuedLine {
    pub(super) steps: Vec<ScriptStep>,
    /// Its mean value in some worlds, less what its steps cost.
    pub(super) value: f64,
}

pub(super) fn moves_of(steps: &[ScriptStep]) -> Vec<Move> {
    let move_of = |step: &ScriptStep| match step.attempt {
        Attempt::Move(mv) => Some(mv),
        _ => None,
    };
    steps.iter().filter_map(move_of).collect()
}
