//! A run's games as CSV or PGN. They hold no timings, so equal games give equal bytes.
//!
//! The functions that export a whole run are for the command line, and no part of the promised
//! interface. Each takes the game with this `id`, or else all games.

mod rows;

use std::io::{self, Write};

use kriegbench_board::Color;
use kriegbench_notation::Notation;
use kriegbench_tournament::{Error, Run};

pub use self::rows::{Announcements, Games};
use crate::pgn::{self, Style};

#[doc(hidden)]
#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error(transparent)]
    Run(#[from] Error),
    #[error(transparent)]
    Output(#[from] io::Error),
}

/// One row for each game, as `viewer` knows it. The referee is `None`.
#[doc(hidden)]
pub fn games(
    run: &Run,
    id: Option<&str>,
    viewer: Option<Color>,
    out: impl Write,
) -> Result<(), ExportError> {
    let games = run.select(id)?;
    let mut rows = Games::new(out)?;
    for game in games {
        let game = game?;
        if let Some(viewer) = viewer {
            let steps = run.steps(&game, Notation::Uci)?;
            rows.write_as_seen(&game, &steps, viewer, &run.fixture(&game)?.conditions)?;
        } else {
            rows.write(&game)?;
        }
    }
    Ok(rows.finish()?)
}

/// One row for each answer that `viewer` heard in the Kriegspiel games.
#[doc(hidden)]
pub fn announcements(
    run: &Run,
    id: Option<&str>,
    viewer: Option<Color>,
    out: impl Write,
) -> Result<(), ExportError> {
    let games = run.select(id)?;
    let mut rows = Announcements::new(out)?;
    for game in games {
        let game = game?;
        if !game.record.variant.is_open() {
            rows.write(&game, &run.steps(&game, Notation::Uci)?, viewer)?;
        }
    }
    Ok(rows.finish()?)
}

#[doc(hidden)]
pub fn pgn(
    run: &Run,
    id: Option<&str>,
    notation: Notation,
    style: &Style,
    mut out: impl Write,
) -> Result<(), ExportError> {
    if id.is_none() {
        // Before any game is written, so that nobody is left with half a file.
        for conditions in run.config().conditions() {
            conditions.variant.check_notation(notation)?;
        }
    }
    for game in run.select(id)? {
        let game = game?;
        let steps = run.steps(&game, notation)?;
        let text = pgn::game(&game, &steps, &run.fixture(&game)?.conditions, style);
        out.write_all(text.as_bytes())?;
    }
    Ok(())
}
