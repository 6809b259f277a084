//! A player's beliefs in the short form that `games.js` reads.

use kriegbench_board::{Color, Piece, Square};
use kriegbench_game::Step;
use kriegbench_referee::Belief;
use kriegbench_tournament::analysis::Beliefs;
use serde::Serialize;

/// A player's belief after one step.
#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum Frame {
    /// Written as `null`.
    Missing,
    /// Written as `true`.
    Unchanged(bool),
    Encoded(String),
}

/// The belief at the start, and after each of `steps` that the `blind` side heard.
pub(super) fn frames(beliefs: &Beliefs, steps: &[Step], blind: Option<Color>) -> Vec<Frame> {
    let is_moment = std::iter::once(true).chain(steps.iter().map(|step| step.is_heard_by(blind)));
    let mut frames = Vec::new();
    let mut previous = None;
    for (belief, _) in beliefs.after.iter().zip(is_moment).filter(|(_, is)| *is) {
        frames.push(match belief {
            None => Frame::Missing,
            Some(belief) if previous == Some(belief) => Frame::Unchanged(true),
            Some(belief) => Frame::Encoded(encode(belief)),
        });
        previous = belief.as_ref();
    }
    frames
}

/// Percentages from a1 to h8: for any man, and then for each kind. Each is two digits in base 36,
/// and a number above 100 stands for that many zeros less 100.
fn encode(belief: &Belief) -> String {
    const BASE: u32 = 36;

    let mut chances = Square::ALL.map(|square| belief.of_any(square)).to_vec();
    for piece in Piece::ALL {
        chances.extend(Square::ALL.map(|square| belief.of(piece, square)));
    }
    let percents: Vec<u32> =
        chances.iter().map(|chance| ((100.0 * chance).round() as u32).min(100)).collect();
    let mut text = String::new();
    for run in percents.chunk_by(|&a, &b| a == 0 && b == 0) {
        let number = if run[0] == 0 { 100 + run.len() as u32 } else { run[0] };
        text.extend(char::from_digit(number / BASE, BASE));
        text.extend(char::from_digit(number % BASE, BASE));
    }
    text
}
