//! A row for each attempt, with its facts in columns of their own.

use std::io::{self, Write};

use kriegbench_board::{Color, Unit, side_name};
use kriegbench_game::{Game, Step};
use kriegbench_referee::{Answer, Victim};
use serde::Serialize;

use crate::csv_writer::{CsvWriter, escape_formula};

pub(super) const HEADER: &str =
    "game,ply,side,engine,attempt,legal,piece,capture_square,captured,checks,any,fen";

/// What a viewer knows of one step.
#[derive(Default, Serialize)]
pub struct StepFacts {
    attempt: Option<String>,
    /// `None` for the question `any`.
    legal: Option<bool>,
    piece: Option<String>,
    capture_square: Option<String>,
    captured: Option<String>,
    /// The lines, with a space between two. In a perfect-information game, just `check`.
    checks: Option<String>,
    any: Option<String>,
}

impl StepFacts {
    pub fn new(step: &Step, viewer: Option<Color>) -> Self {
        let mut facts = Self::default();
        if step.is_seen_by(viewer) {
            facts.attempt = Some(step.attempt.clone());
            facts.piece = step.info.map(|info| name_of(info.unit));
        }
        let victim = step.info.and_then(|info| info.victim);
        facts.legal = Some(step.fen_after.is_some());
        facts.captured = victim.map(|(_, unit)| name_of(unit));
        match step.answer {
            None => {
                facts.capture_square = victim.map(|(square, _)| square.to_string());
                facts.checks = step.gives_check.then(|| "check".to_owned());
            }
            Some(Answer::Moved(said)) => {
                facts.capture_square = said.capture.map(|capture| capture.square.to_string());
                // The side that loses a man knows which, and the mover only what is announced.
                if viewer == Some(step.side) {
                    let told = said.capture.and_then(|capture| capture.victim);
                    facts.captured = told
                        .map(|kind| if kind == Victim::Pawn { "pawn" } else { "piece" }.to_owned());
                }
                let lines: Vec<String> =
                    said.checks.lines().map(|line| format!("{line:?}").to_lowercase()).collect();
                facts.checks = (!lines.is_empty()).then(|| lines.join(" "));
            }
            Some(Answer::Any(any)) => {
                facts.legal = None;
                facts.any = Some(format!("{any:?}").to_lowercase());
            }
            Some(Answer::Illegal | Answer::Nonsense) => {}
        }
        facts
    }
}

/// `knight`, or `knight+rook` for a merged piece.
fn name_of(unit: Unit) -> String {
    unit.men().map(|piece| format!("{piece:?}")).collect::<Vec<_>>().join("+").to_lowercase()
}

/// Writes what `viewer` heard after the opening. `fen` is the true position before the attempt.
pub(super) fn write(
    csv: &mut CsvWriter<impl Write>,
    game: &Game,
    steps: &[Step],
    viewer: Option<Color>,
) -> io::Result<()> {
    let id = game.id();
    let opening_plies = game.record.opening_plies() as u64;
    let shows_board = viewer.is_none() || game.record.variant.has_perfect_info();
    let start = game.record.start_fen();
    let mut fen = &start;
    for step in steps {
        if step.ply > opening_plies && step.is_heard_by(viewer) {
            let facts = StepFacts::new(step, viewer);
            csv.write_row([
                id.as_str(),
                &step.ply.to_string(),
                side_name(step.side),
                &escape_formula(game.name(step.side)),
                &facts.attempt.unwrap_or_default(),
                facts.legal.map_or("", |legal| if legal { "true" } else { "false" }),
                &facts.piece.unwrap_or_default(),
                &facts.capture_square.unwrap_or_default(),
                &facts.captured.unwrap_or_default(),
                &facts.checks.unwrap_or_default(),
                &facts.any.unwrap_or_default(),
                if shows_board { fen } else { "" },
            ])?;
        }
        fen = step.fen_after.as_ref().unwrap_or(fen);
    }
    Ok(())
}
