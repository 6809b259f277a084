//! One game: its story as text, its row as JSON, and the command that plays it again.

use kriegbench_board::Color;
use kriegbench_tournament::{Entrant, Fixture, Game, Harness, Opening, Record, Step};
use serde_json::json;

use crate::figures::count;

pub(crate) fn side_name(side: Color) -> &'static str {
    if side == Color::White { "white" } else { "black" }
}

/// A whole `play` command that gives this game on any machine, or says why it cannot.
pub fn replay_line(fixture: &Fixture<'_>, record: &Record, harness: &Harness) -> String {
    let conditions = fixture.conditions;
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
        ("white", Some(Entrant::spec(&fixture.engines[0]))),
        ("black", Some(Entrant::spec(&fixture.engines[1]))),
        ("expect", Some(record.digest())),
    ];
    // No value is users' text, so none holds a quotation mark.
    let quoted = |value: String| {
        if value.is_empty() || value.contains(' ') { format!("'{value}'") } else { value }
    };
    let flags =
        flags.into_iter().filter_map(|(flag, value)| Some(format!("--{flag} {}", quoted(value?))));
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
pub fn story(game: &Game, steps: &[Step], viewer: Option<Color>, boards: Boards) -> String {
    let record = &game.record;
    let viewer = viewer.filter(|_| !record.variant.is_open());
    let mut fen = record.start_fen();
    let mut number: u64 = fen.rsplit(' ').next().and_then(|field| field.parse().ok()).unwrap_or(1);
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
    let mut said = Vec::new();
    for step in steps.iter().filter(|step| step.is_heard_by(viewer)) {
        said.push(step_line(step, number, viewer));
        if let Some((_, after)) = &step.made {
            fen.clone_from(after);
            number += u64::from(step.side == Color::Black);
            if boards == Boards::EachMove && step.side == Color::Black {
                lines.extend(beside_board(&fen, viewer, &std::mem::take(&mut said)));
            }
        }
    }
    if boards == Boards::Last {
        lines.append(&mut said);
        lines.push(String::new());
    }
    if boards == Boards::Last || !said.is_empty() || steps.is_empty() {
        lines.extend(beside_board(&fen, viewer, &said));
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
    let attempt = match &step.made {
        _ if !step.is_seen_by(viewer) => "??",
        Some((notation, _)) => notation,
        None => &step.attempt,
    };
    let number = format!("{number}{}", if step.side == Color::White { "." } else { "..." });
    let sentence = step.answer.map(|answer| answer.sentence(step.side)).unwrap_or_default();
    format!("{number:<7}{attempt:<9}{sentence}").trim_end().to_owned()
}

/// The board of `fen`, from the viewer's side and without the other's men, with `said` on its right.
fn beside_board(fen: &str, viewer: Option<Color>, said: &[String]) -> Vec<String> {
    let is_hidden =
        |man: char| viewer.is_some_and(|side| man.is_uppercase() != (side == Color::White));
    let squares = |mark: char| match mark.to_digit(10) {
        Some(empty) => vec!['.'; empty as usize],
        None => vec![if is_hidden(mark) { '.' } else { mark }],
    };
    let ranks = fen.split(' ').next().unwrap_or_default().split('/').zip(('1'..='8').rev());
    let mut rows: Vec<(char, Vec<char>)> =
        ranks.map(|(row, rank)| (rank, row.chars().flat_map(squares).collect())).collect();
    if viewer == Some(Color::Black) {
        rows.reverse();
    }
    rows.push((' ', ('a'..='h').collect()));
    let board = rows.into_iter().map(|(label, mut row)| {
        if viewer == Some(Color::Black) {
            row.reverse();
        }
        row.iter().fold(format!("{label} "), |text, mark| format!("{text} {mark}"))
    });
    let board: Vec<String> = board.collect();
    let at = |lines: &[String], index: usize| lines.get(index).cloned().unwrap_or_default();
    let line =
        |index| format!("{:<22}{}", at(&board, index), at(said, index)).trim_end().to_owned();
    (0..=board.len().max(said.len())).map(line).collect()
}
