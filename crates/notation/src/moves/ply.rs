//! Moves and null moves.

use kriegbench_board::Rules;

/// A move, or with `None` a null move.
pub(crate) type Ply<P> = Option<<P as Rules>::Move>;

pub(crate) fn is_null(text: &str) -> bool {
    matches!(text, "--" | "Z0" | "0000" | "@@@@")
}

/// Makes a ply that was read.
pub(crate) fn make<P: Rules>(position: &mut P, ply: Ply<P>) {
    match ply {
        Some(mv) => position.play(mv),
        None => *position = position.after_pass().unwrap_or_else(|| position.clone()),
    }
}
