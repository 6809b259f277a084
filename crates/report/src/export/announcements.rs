//! A row for each answer of the referee.

use std::io::{self, Write};

use kriegbench_board::{Color, side_name};
use kriegbench_game::{Game, Step};

use crate::csv_writer::CsvWriter;

pub(super) const HEADER: &str = "game,ply,side,attempt,answer,heard_by,text";

/// Writes what `viewer` heard of a game.
pub(super) fn write(
    csv: &mut CsvWriter<impl Write>,
    game: &Game,
    steps: &[Step],
    viewer: Option<Color>,
) -> io::Result<()> {
    let id = game.id();
    for step in steps.iter().filter(|step| step.is_heard_by(viewer)) {
        let Some(answer) = step.answer else { continue };
        csv.write_row([
            id.as_str(),
            &step.ply.to_string(),
            side_name(step.side),
            if step.is_seen_by(viewer) { &step.attempt } else { "" },
            &answer.to_string(),
            if step.is_public { "both" } else { "mover" },
            &answer.sentence(step.side),
        ])?;
    }
    Ok(())
}
