//! One game: as text, as JSON, and as the command that plays it again.

mod json;
mod replay_line;
mod transcript;

use kriegbench_board::{Color, Ending, Score};
use kriegbench_game::{Game, Note, Record};

pub use self::json::{json, json_with_steps};
pub use self::replay_line::{replay_line, shell_quote};
pub use self::transcript::{Boards, moment, transcript};
use crate::numbers::{push_decimal, push_integer};

/// `1-0 by checkmate`.
pub fn describe_result(record: &Record) -> String {
    match (record.result(), record.outcome.ending) {
        ("*", _) => "No result".to_owned(),
        (result, Ending::Unknown) => result.to_owned(),
        (result, ending) => format!("{result} by {ending}"),
    }
}

/// `viewer`, if `game` hides anything from it. Such a view has no seed, digest or replay line, which
/// would give the whole game away, and no times.
pub fn blind_side(game: &Game, viewer: Option<Color>) -> Option<Color> {
    viewer.filter(|_| !game.record.variant.is_open())
}

pub fn side_name(side: Color) -> &'static str {
    if side == Color::White { "white" } else { "black" }
}

pub fn first_move_number(record: &Record) -> u64 {
    if !record.has_own_start() {
        return 1;
    }
    record.start_fen().rsplit(' ').next().and_then(|field| field.parse().ok()).unwrap_or(1)
}

/// `+0.35/12 0.103s`, as cutechess-cli and fastchess write it.
pub fn push_annotation(text: &mut String, note: Note) {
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

pub fn annotation(note: Note) -> String {
    let mut text = String::new();
    push_annotation(&mut text, note);
    text
}
