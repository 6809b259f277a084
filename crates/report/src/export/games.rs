//! A row for each game.

use std::io::{self, Write};

use kriegbench_board::Color;
use kriegbench_game::Game;

use crate::csv_writer::{CsvWriter, escape_formula};
use crate::game::KnownPlay;

pub(super) const HEADER: &str = "game,variant,pair,seed,white,black,result,ending,plies,\
                                 white_illegal,black_illegal,start_fen,moves";

pub(super) fn write(
    csv: &mut CsvWriter<impl Write>,
    game: &Game,
    play: &KnownPlay<'_>,
) -> io::Result<()> {
    let record = &game.record;
    let [white_illegal, black_illegal] =
        play.illegal.map(|count| count.map(|count| count.to_string()).unwrap_or_default());
    csv.write_row([
        game.id().as_str(),
        record.variant.name(),
        &game.pair.to_string(),
        &record.known_seed().map(|seed| seed.to_string()).unwrap_or_default(),
        &escape_formula(game.name(Color::White)),
        &escape_formula(game.name(Color::Black)),
        record.result(),
        record.outcome.ending.word(),
        &play.moves.len().to_string(),
        &white_illegal,
        &black_illegal,
        &record.start_fen(),
        &play.moves.join(" "),
    ])
}
