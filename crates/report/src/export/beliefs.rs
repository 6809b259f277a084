//! A row for each ply, believer and square.

use std::io::{self, Write};

use kriegbench_board::{Color, Position, Rules, Square, side_name};
use kriegbench_game::{Game, Step};
use kriegbench_tournament::analysis::Beliefs;

use crate::csv_writer::{CsvWriter, escape_formula};
use crate::json::round;

pub(super) const HEADER: &str = "game,ply,believer,engine,on_turn,square,chance,truth";

/// Writes what `side` believed after each ply that the players made, but for one that ends the game.
/// The truth is left out unless `shows_truth`. Tells whether there was any belief.
pub(super) fn write(
    csv: &mut CsvWriter<impl Write>,
    game: &Game,
    steps: &[Step],
    side: Color,
    beliefs: &Beliefs,
    shows_truth: bool,
) -> io::Result<bool> {
    let id = game.id();
    let engine = escape_formula(game.name(side));
    let mut has_any = false;
    let before_last = &steps[..steps.len().saturating_sub(1)];
    for (step, belief) in before_last.iter().zip(beliefs.after.iter().skip(1)) {
        let (Some(belief), Some(_), Some(fen)) = (belief, step.answer, &step.fen_after) else {
            continue;
        };
        let Ok(position) = fen.parse::<Position>() else { continue };
        let is_on_turn = position.side_to_move() == side;
        if !is_on_turn && beliefs.is_told_on_turn_only {
            continue;
        }
        has_any = true;
        let ply = step.ply.to_string();
        for square in Square::ALL {
            let truth = if position.army(!side).men().has(square) { "1" } else { "0" };
            csv.write_row([
                id.as_str(),
                &ply,
                side_name(side),
                &engine,
                if is_on_turn { "true" } else { "false" },
                &square.to_string(),
                &round(belief.of_any(square).into(), 6).to_string(),
                if shows_truth { truth } else { "" },
            ])?;
        }
    }
    Ok(has_any)
}
