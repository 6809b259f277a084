//! The moves that the driver makes for an engine of Kriegspiel, which would seldom castle by itself.

use kriegbench_board::{Color, Move, parse_uci};
use kriegbench_engine::Rng;

/// White's lines. The last leaves castling to the engine. They are fixed, so
/// they tell the engine nothing of the hidden men.
const LINES: [&str; 3] =
    ["g1f3 e2e3 f1e2 e1g1", "b1c3 d2d3 c1e3 d1d2 e1c1", "b1c3 g1f3 e2e3 f1e2 d2d3 c1d2"];
/// One game in so many has each line.
const ONE_IN: usize = 14;

/// The line of the engine that has `side`, in the game with this seed. Most games have none.
pub(crate) fn line(seed: u64, side: Color) -> Vec<Move> {
    let text = LINES.get(Rng::new(seed, 2 + side as u64).index(ONE_IN)).unwrap_or(&"");
    let for_side =
        |mv: Move| Move { from: mv.from.relative_to(side), to: mv.to.relative_to(side), ..mv };
    text.split_whitespace().filter_map(parse_uci).map(for_side).collect()
}
