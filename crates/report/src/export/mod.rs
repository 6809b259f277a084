//! A run's games as CSV or PGN. They hold no timings, so equal games give equal bytes.

mod announcements;
mod attempts;
mod beliefs;
mod games;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::atomic::AtomicBool;

use kriegbench_board::Color;
use kriegbench_game::Error;
use kriegbench_notation::Notation;
use kriegbench_tournament::Run;
use kriegbench_tournament::analysis::beliefs::for_each_game;
use kriegbench_tournament::analysis::{ReplayBlocker, ReplayedGame};

pub use self::attempts::StepFacts;
use crate::csv_writer::CsvWriter;
use crate::game::KnownPlay;
use crate::pgn::{self, Style};

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error(transparent)]
    Run(#[from] Error),
    #[error(transparent)]
    Output(#[from] io::Error),
}

/// One row for each game, as `viewer` knows it. The referee is `None`.
pub fn games(
    run: &Run,
    id: Option<&str>,
    viewer: Option<Color>,
    out: impl Write,
) -> Result<(), ExportError> {
    let games = run.select(id)?;
    let mut csv = CsvWriter::new(out, games::HEADER)?;
    for game in games {
        let game = game?;
        if let Some(viewer) = viewer {
            let steps = run.steps(&game, Notation::Uci)?;
            let play =
                KnownPlay::to_side(&game.record, &steps, viewer, &run.scheduled(&game)?.conditions);
            games::write(&mut csv, &game, &play)?;
        } else {
            games::write(&mut csv, &game, &KnownPlay::to_referee(&game.record))?;
        }
    }
    Ok(csv.finish()?)
}

/// One row for each answer that `viewer` heard in the Kriegspiel games.
pub fn announcements(
    run: &Run,
    id: Option<&str>,
    viewer: Option<Color>,
    out: impl Write,
) -> Result<(), ExportError> {
    let games = run.select(id)?;
    let mut csv = CsvWriter::new(out, announcements::HEADER)?;
    for game in games {
        let game = game?;
        if !game.record.variant.has_perfect_info() {
            announcements::write(&mut csv, &game, &run.steps(&game, Notation::Uci)?, viewer)?;
        }
    }
    Ok(csv.finish()?)
}

/// One row for each attempt that `viewer` heard of.
pub fn attempts(
    run: &Run,
    id: Option<&str>,
    viewer: Option<Color>,
    out: impl Write,
) -> Result<(), ExportError> {
    let games = run.select(id)?;
    let mut csv = CsvWriter::new(out, attempts::HEADER)?;
    for game in games {
        let game = game?;
        attempts::write(&mut csv, &game, &run.steps(&game, Notation::Uci)?, viewer)?;
    }
    Ok(csv.finish()?)
}

/// The beliefs of `viewer`, or of both sides. Gives a warning for each engine that has some missing.
pub fn beliefs(
    run: &Run,
    id: Option<&str>,
    viewer: Option<Color>,
    stop: &AtomicBool,
    out: impl Write,
) -> Result<Vec<String>, ExportError> {
    id.map(|id| run.game(id)).transpose()?;
    let mut csv = CsvWriter::new(out, beliefs::HEADER)?;
    let mut has_any = false;
    let mut reasons = BTreeMap::new();
    for_each_game(run, id, stop, |ReplayedGame { game, steps, beliefs }| {
        for (side, own) in Color::ALL.into_iter().zip(beliefs) {
            if viewer == Some(!side) {
                continue;
            }
            has_any |= beliefs::write(&mut csv, game, steps, side, own, viewer.is_none())?;
            let reason = match &own.blocker {
                Some(ReplayBlocker::Program(_, reason) | ReplayBlocker::Changed(_, reason)) => {
                    reason
                }
                Some(ReplayBlocker::Revision) => "this kriegbench lacks its engine revision",
                _ => continue,
            };
            reasons.entry(game.name(side).to_owned()).or_insert_with(|| reason.to_owned());
        }
        Ok::<_, ExportError>(())
    })?;
    csv.finish()?;
    let describe = |(name, reason)| format!("beliefs of {name:?} are missing: {reason}");
    let mut warnings: Vec<String> = reasons.into_iter().map(describe).collect();
    if !has_any && warnings.is_empty() {
        warnings.push("no player of these games gives beliefs".to_owned());
    }
    Ok(warnings)
}

pub fn pgn(
    run: &Run,
    id: Option<&str>,
    notation: Notation,
    style: &Style,
    mut out: impl Write,
) -> Result<(), ExportError> {
    if id.is_none() {
        // Before any game is written, so that nobody is left with half a file.
        for conditions in &run.config().conditions {
            conditions.variant.check_notation(notation)?;
        }
    }
    for game in run.select(id)? {
        let game = game?;
        let steps = run.steps(&game, notation)?;
        let text = pgn::game(&game, &steps, &run.scheduled(&game)?.conditions, style);
        out.write_all(text.as_bytes())?;
    }
    Ok(())
}
