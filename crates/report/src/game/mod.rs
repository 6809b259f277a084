//! One game: as text, as JSON, and as the command that plays it again.

mod replay_line;
mod transcript;

use kriegbench_board::{Color, Score};
use kriegbench_tournament::{Game, Note, Record};
use serde::Serialize;

pub use self::replay_line::replay_line;
pub(crate) use self::replay_line::shell_quote;
#[doc(hidden)]
pub use self::transcript::moment;
#[doc(hidden)]
#[deprecated(note = "renamed to `transcript`")]
pub use self::transcript::transcript as story;
pub use self::transcript::{Boards, transcript};
use crate::numbers::{push_decimal, push_integer};

/// The keys of a row of `export games` that a lone game has, and its digest and replay line.
pub fn json(game: &Game, replay_line: &str) -> String {
    let record = &game.record;
    let [white, black] = record.tallies;
    crate::json::to_pretty(&GameJson {
        variant: record.variant.name(),
        seed: record.seed.to_string(),
        white: game.name(Color::White),
        black: game.name(Color::Black),
        result: record.outcome.result(),
        ending: record.outcome.ending.word(),
        plies: record.plies(),
        white_illegal: white.illegal,
        black_illegal: black.illegal,
        start_fen: record.start_fen(),
        moves: record.moves().collect::<Vec<_>>().join(" "),
        digest: record.digest(),
        replay: replay_line,
    })
}

#[derive(Serialize)]
struct GameJson<'a> {
    variant: &'a str,
    seed: String,
    white: &'a str,
    black: &'a str,
    result: &'a str,
    ending: &'a str,
    plies: u64,
    white_illegal: u64,
    black_illegal: u64,
    start_fen: String,
    moves: String,
    digest: String,
    replay: &'a str,
}

pub(crate) fn side_name(side: Color) -> &'static str {
    if side == Color::White { "white" } else { "black" }
}

pub(crate) fn first_move_number(record: &Record) -> u64 {
    if !record.has_own_start() {
        return 1;
    }
    record.start_fen().rsplit(' ').next().and_then(|field| field.parse().ok()).unwrap_or(1)
}

/// `+0.35/12 0.103s`, as cutechess-cli and fastchess write it.
pub(crate) fn push_annotation(text: &mut String, note: Note) {
    if let Some(score) = note.score {
        match score {
            Score::Centipawns(centipawns) => {
                text.push(if centipawns < 0 { '-' } else { '+' });
                push_decimal(text, f64::from(centipawns).abs() / 100.0, 2);
            }
            Score::Mate(moves) => {
                text.push_str(if moves > 0 { "+M" } else { "-M" });
                push_integer(text, moves.unsigned_abs().into());
            }
        }
        text.push('/');
        push_integer(text, note.depth.unwrap_or(0).into());
        text.push(' ');
    }
    push_decimal(text, note.time.as_secs_f64(), 3);
    text.push('s');
}

pub(crate) fn annotation(note: Note) -> String {
    let mut text = String::new();
    push_annotation(&mut text, note);
    text
}
