//! A game as text, with its boards.

use kriegbench_board::Color;
use kriegbench_game::{Game, Step};
use kriegbench_tournament::analysis::Beliefs;

use super::{annotation, blind_side, describe_result, first_move_number};
use crate::diagram::{Diagram, side_by_side};
use crate::messages;
use crate::numbers::count;

/// How many boards the transcript of a game has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Boards {
    /// One after each move of Black, and one at the end.
    EachMove,
    /// One at the end.
    Last,
}

/// A game as `viewer` knows it, attempt by attempt. The referee is `None`.
/// Under each board come those of White's and Black's `beliefs` that `viewer` may see.
pub fn transcript(
    game: &Game,
    steps: &[Step],
    viewer: Option<Color>,
    boards: Boards,
    beliefs: &[Beliefs],
) -> String {
    let record = &game.record;
    let view = View::new(game, viewer, beliefs);
    let mut lines = header(game, viewer);
    for &(side, beliefs) in &view.beliefs {
        lines.extend(messages::beliefs_warning(side, beliefs));
    }
    lines.push(String::new());

    let mut fen = record.start_fen();
    let mut number = first_move_number(record);
    // The lines of the steps since the last board.
    let mut pending = Vec::new();
    for (index, step) in steps.iter().enumerate() {
        if !step.is_heard_by(viewer) {
            continue;
        }
        pending.push(step_line(step, number, viewer));
        let Some(fen_after) = &step.fen_after else { continue };
        fen.clone_from(fen_after);
        if step.side == Color::Black {
            number += 1;
            if boards == Boards::EachMove {
                lines.extend(view.diagrams(&fen, std::mem::take(&mut pending), index + 1));
            }
        }
    }

    if boards == Boards::Last {
        lines.append(&mut pending);
        lines.push(String::new());
    }
    if boards == Boards::Last || !pending.is_empty() || steps.is_empty() {
        lines.extend(view.diagrams(&fen, pending, steps.len()));
    }
    let plies = count(record.plies());
    lines.push(format!("{} after {plies} plies", describe_result(record)));
    lines.join("\n")
}

/// The board after `ply`, beside the attempts of that ply and the two before it.
pub fn moment(
    game: &Game,
    steps: &[Step],
    viewer: Option<Color>,
    ply: u64,
    beliefs: &[Beliefs],
) -> String {
    let steps = &steps[..steps.partition_point(|step| step.ply <= ply)];
    let (fen, step_lines) = last_steps(game, steps, viewer, ply.saturating_sub(2));
    let mut lines = header(game, viewer);
    lines.push(format!("After ply {ply} of {}:\n", game.record.plies()));
    lines.extend(View::new(game, viewer, beliefs).diagrams(&fen, step_lines, steps.len()));
    lines.join("\n").trim_end().to_owned()
}

/// The board as `side` knows it after `steps`, beside the last of them that it heard.
pub fn before_attempt(game: &Game, steps: &[Step], side: Color) -> String {
    /// As many as stand beside a board.
    const LINES: usize = 8;
    let viewer = Some(side);
    let (fen, mut step_lines) = last_steps(game, steps, viewer, 0);
    step_lines.drain(..step_lines.len().saturating_sub(LINES));
    let lines = View::new(game, viewer, &[]).diagrams(&fen, step_lines, steps.len());
    lines.join("\n").trim_end().to_owned()
}

/// The position after `steps`, and a line for each from `first_ply` on that `viewer` heard.
fn last_steps(
    game: &Game,
    steps: &[Step],
    viewer: Option<Color>,
    first_ply: u64,
) -> (String, Vec<String>) {
    let mut fen = game.record.start_fen();
    let mut number = first_move_number(&game.record);
    let mut lines = Vec::new();
    for step in steps {
        if step.ply >= first_ply && step.is_heard_by(viewer) {
            lines.push(step_line(step, number, viewer));
        }
        if let Some(fen_after) = &step.fen_after {
            fen.clone_from(fen_after);
            number += u64::from(step.side == Color::Black);
        }
    }
    (fen, lines)
}

fn header(game: &Game, viewer: Option<Color>) -> Vec<String> {
    let mut conditions = game.record.variant.to_string();
    if let Some(seed) = game.record.known_seed()
        && blind_side(game, viewer).is_none()
    {
        conditions += &format!(", seed {seed}");
    }
    if let Some(side) = viewer {
        conditions += &format!(", as {side:?} sees it");
    }
    vec![
        format!("White: {}", game.name(Color::White)),
        format!("Black: {}", game.name(Color::Black)),
        conditions,
    ]
}

fn step_line(step: &Step, number: u64, viewer: Option<Color>) -> String {
    let number = format!("{number}{}", if step.side == Color::White { "." } else { "..." });
    let attempt = step.text(viewer);
    let mut remark = step.answer.map(|answer| answer.sentence(step.side)).unwrap_or_default();
    if let Some(note) = step.note
        && (viewer.is_none() || step.answer.is_none())
    {
        remark.push(' ');
        remark.push_str(&annotation(note));
    }
    let line = format!("{number:<7}{attempt:<8} {}", remark.trim());
    line.trim_end().to_owned()
}

/// What one viewer may see of the boards and beliefs.
struct View<'a> {
    bottom: Color,
    /// The side whose men alone are shown.
    only: Option<Color>,
    beliefs: Vec<(Color, &'a Beliefs)>,
}

impl<'a> View<'a> {
    fn new(game: &Game, viewer: Option<Color>, beliefs: &'a [Beliefs]) -> Self {
        let is_visible = |side| viewer.is_none() || viewer == Some(side);
        let beliefs = Color::ALL.into_iter().zip(beliefs);
        Self {
            bottom: viewer.unwrap_or(Color::White),
            only: blind_side(game, viewer),
            beliefs: beliefs.filter(|&(side, _)| is_visible(side)).collect(),
        }
    }

    /// A board with `step_lines` beside it, and under it the beliefs after `steps_done` steps.
    fn diagrams(&self, fen: &str, step_lines: Vec<String>, steps_done: usize) -> Vec<String> {
        let board = Diagram::of_fen(fen, self.only).lines(self.bottom);
        let mut lines = side_by_side(&[board, step_lines]);
        let mut maps = Vec::new();
        for (side, beliefs) in &self.beliefs {
            if let Some(Some(belief)) = beliefs.after.get(steps_done) {
                let mut map = vec![format!("{side:?} expects a man on (%)")];
                map.extend(Diagram::of_belief(belief).lines(self.bottom));
                maps.push(map);
            }
        }
        if !maps.is_empty() {
            lines.extend(side_by_side(&maps));
        }
        lines
    }
}
