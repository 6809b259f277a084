//! A row for each game.

use std::io::{self, Write};

use kriegbench_board::Color;
use kriegbench_game::Game;
use serde::Serialize;

use crate::csv_writer::{CsvWriter, escape_formula};
use crate::game::KnownPlay;

pub(super) const HEADER: &str = "game,variant,pair,seed,white,black,result,ending,plies,\
                                 white_illegal,black_illegal,start_fen,moves";

pub(super) fn write(
    csv: &mut CsvWriter<impl Write>,
    game: &Game,
    play: &KnownPlay,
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
        &record.plies().to_string(),
        &white_illegal,
        &black_illegal,
        &record.start_fen(),
        &play.moves,
    ])
}

/// The columns of [`HEADER`].
#[derive(Serialize)]
struct Row<'a> {
    game: String,
    variant: &'a str,
    pair: u64,
    /// As text, since most readers of JSON would round it.
    seed: Option<String>,
    white: &'a str,
    black: &'a str,
    result: &'a str,
    ending: &'a str,
    plies: u64,
    white_illegal: u64,
    black_illegal: u64,
    start_fen: String,
    moves: String,
}

pub(super) fn write_json(out: &mut impl Write, game: &Game) -> io::Result<()> {
    let record = &game.record;
    let row = Row {
        game: game.id(),
        variant: record.variant.name(),
        pair: game.pair,
        seed: record.known_seed().map(|seed| seed.to_string()),
        white: game.name(Color::White),
        black: game.name(Color::Black),
        result: record.result(),
        ending: record.outcome.ending.word(),
        plies: record.plies(),
        white_illegal: record.tallies[0].illegal,
        black_illegal: record.tallies[1].illegal,
        start_fen: record.start_fen(),
        moves: record.move_list(),
    };
    Ok(serde_json::to_writer(out, &row)?)
}
