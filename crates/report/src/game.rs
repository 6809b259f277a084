//! One game: its story as text, its row as JSON, and the command that plays it again.

use kriegbench_board::{Color, Score};
use kriegbench_tournament::{Beliefs, Fixture, Game, Harness, Note, Opening, Record, Step};
use serde_json::json;

use crate::diagram::{Diagram, side_by_side};
use crate::figures::count;
use crate::notes;

pub(crate) fn side_name(side: Color) -> &'static str {
    if side == Color::White { "white" } else { "black" }
}

/// A whole `play` command that gives this game on any machine, or says why it cannot.
pub fn replay_line(fixture: &Fixture<'_>, record: &Record, harness: &Harness) -> String {
    let conditions = &fixture.conditions;
    let (variant, draws, usual) =
        (conditions.variant, conditions.draws, conditions.variant.default_draws());
    let is_opening_usual =
        conditions.opening == Opening::default_for(variant, conditions.start_fen.is_some());
    let flags = [
        ("seed", Some(fixture.seed.to_string())),
        ("variant", Some(variant.to_string())),
        ("rules", (!variant.is_open()).then(|| conditions.referee.name.to_owned())),
        (
            "reversible-plies",
            (draws.reversible_plies != usual.reversible_plies)
                .then(|| draws.reversible_plies.to_string()),
        ),
        (
            "repetition",
            (draws.repetition != usual.repetition).then(|| draws.repetition.to_string()),
        ),
        ("max-plies", (draws.max_plies != usual.max_plies).then(|| draws.max_plies.to_string())),
        ("fen", conditions.start_fen.clone()),
        (
            "opening",
            (!record.opening().is_empty() || !is_opening_usual)
                .then(|| record.opening().to_owned()),
        ),
        ("white", Some(fixture.engines[0].spec())),
        ("black", Some(fixture.engines[1].spec())),
        ("expect", Some(record.digest())),
    ];
    let adjudication =
        conditions.adjudication_overrides().into_iter().map(|set| ("set", Some(set)));
    let flags = flags
        .into_iter()
        .chain(adjudication)
        .filter_map(|(flag, value)| Some(format!("--{flag} {}", quoted(value?))));
    format!("kriegbench play {}  # {harness}", flags.collect::<Vec<_>>().join(" "))
}

/// The keys of a row of `export games` that a lone game has, and its digest and replay line.
pub fn json(game: &Game, replay_line: &str) -> String {
    let record = &game.record;
    let row = json!({
        "variant": record.variant.name(),
        "seed": record.seed.to_string(),
        "white": game.name(Color::White),
        "black": game.name(Color::Black),
        "result": record.outcome.result(),
        "ending": record.outcome.ending.word(),
        "plies": record.plies(),
        "white_illegal": record.tallies[0].illegal,
        "black_illegal": record.tallies[1].illegal,
        "start_fen": record.start_fen(),
        "moves": record.moves().collect::<Vec<_>>().join(" "),
        "digest": record.digest(),
        "replay": replay_line,
    });
    format!("{row:#}")
}

/// How many boards the story of a game has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Boards {
    /// One after each move of Black, and one at the end.
    EachMove,
    /// One at the end.
    Last,
}

/// A game as `viewer` knows it, attempt by attempt. The referee is `None`.
/// Under each board come those of White's and Black's `beliefs` that `viewer` may see.
pub fn story(
    game: &Game,
    steps: &[Step],
    viewer: Option<Color>,
    boards: Boards,
    beliefs: &[Beliefs],
) -> String {
    let record = &game.record;
    let bottom = viewer.unwrap_or(Color::White);
    let believers = || {
        Color::ALL
            .into_iter()
            .zip(beliefs)
            .filter(|entry| viewer.is_none_or(|side| side == entry.0))
    };
    let picture = |fen: &str, said: Vec<String>, steps_done: usize| {
        let board =
            Diagram::of_fen(fen, viewer.filter(|_| !record.variant.is_open())).lines(bottom);
        let maps = believers().filter_map(|(side, beliefs)| {
            let map = Diagram::of_belief(beliefs.after.get(steps_done)?.as_ref()?).lines(bottom);
            Some([vec![format!("{side:?} expects a man on (%)")], map].concat())
        });
        let maps: Vec<_> = maps.collect();
        [
            side_by_side(&[board, said]),
            if maps.is_empty() { Vec::new() } else { side_by_side(&maps) },
        ]
        .concat()
    };
    let mut fen = record.start_fen();
    let mut number = first_move_number(record);
    let mut lines = vec![
        format!("White: {}", game.name(Color::White)),
        format!("Black: {}", game.name(Color::Black)),
        format!(
            "{}, seed {}{}",
            record.variant,
            record.seed,
            viewer.map(|side| format!(", as {side:?} sees it")).unwrap_or_default()
        ),
        String::new(),
    ];
    lines.splice(3..3, believers().filter_map(|(side, beliefs)| notes::beliefs(side, beliefs)));
    let mut said = Vec::new();
    for (done, step) in (1..).zip(steps).filter(|entry| entry.1.is_heard_by(viewer)) {
        said.push(step_line(step, number, viewer));
        if let Some(after) = &step.fen_after {
            fen.clone_from(after);
            number += u64::from(step.side == Color::Black);
            if boards == Boards::EachMove && step.side == Color::Black {
                lines.extend(picture(&fen, std::mem::take(&mut said), done));
            }
        }
    }
    if boards == Boards::Last {
        lines.append(&mut said);
        lines.push(String::new());
    }
    if boards == Boards::Last || !said.is_empty() || steps.is_empty() {
        lines.extend(picture(&fen, said, steps.len()));
    }
    lines.push(format!(
        "{} by {} after {} plies",
        record.outcome.result(),
        record.outcome.ending,
        count(record.plies())
    ));
    lines.join("\n")
}

fn step_line(step: &Step, number: u64, viewer: Option<Color>) -> String {
    let (attempt, note) = (step.text(viewer), step.note.filter(|_| step.is_seen_by(viewer)));
    let number = format!("{number}{}", if step.side == Color::White { "." } else { "..." });
    let sentence = step.answer.map(|answer| answer.sentence(step.side)).unwrap_or_default();
    format!(
        "{number:<7}{attempt:<8} {}",
        format!("{sentence} {}", note.map(note_text).unwrap_or_default()).trim()
    )
    .trim_end()
    .to_owned()
}

pub(crate) fn first_move_number(record: &Record) -> u64 {
    record.start_fen().rsplit(' ').next().and_then(|field| field.parse().ok()).unwrap_or(1)
}

/// `+0.35/12 0.103s`, as cutechess-cli and fastchess write it.
pub(crate) fn note_text(note: Note) -> String {
    let score = note.score.map(|score| match score {
        Score::Centipawns(lead) => format!("{:+.2}", f64::from(lead) / 100.0),
        Score::Mate(moves) => {
            format!("{}M{}", if moves > 0 { '+' } else { '-' }, moves.unsigned_abs())
        }
    });
    let search =
        score.map(|score| format!("{score}/{} ", note.depth.unwrap_or(0))).unwrap_or_default();
    format!("{search}{:.3}s", note.time.as_secs_f64())
}

/// `value` as one word of a shell.
pub(crate) fn quoted(value: String) -> String {
    let is_plain = !value.is_empty()
        && value.chars().all(|mark| mark.is_ascii_alphanumeric() || "=,._/+-".contains(mark));
    if is_plain { value } else { format!("'{}'", value.replace('\'', r"'\''")) }
}
