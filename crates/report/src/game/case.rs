//! A moment of a stored game as a `[[case]]`.

use kriegbench_board::Color;
use kriegbench_game::{Error, Game, Step};
use kriegbench_notation::Notation;
use kriegbench_referee::Answer;
use kriegbench_tournament::Run;
use kriegbench_tournament::config::text::inline_toml;
use serde_json::json;

/// What stands for the attempt in the opponent's lines of a history.
pub const OPPONENT: &str = "opponent";

/// The table for the moment at which the move of `ply` was chosen. That move is the one to avoid.
/// Of Kriegspiel it holds only what the mover had heard.
pub fn case_of(run: &Run, game: &Game, ply: u64, viewer: Option<Color>) -> Result<String, Error> {
    let record = &game.record;
    let steps = run.steps(game, Notation::Uci)?;
    let last =
        record.plies() + u64::from(!record.has_result() || record.outcome.ending.is_forfeit());
    if !(1..=last).contains(&ply) {
        let reason = format!("a case is the choice of one of the game's plies, from 1 to {last}");
        return Err(Error::refused(format!("--ply {ply}").as_ref(), reason));
    }
    let moment = steps.iter().position(|step| step.ply == ply && step.fen_after.is_some());
    let (before, after) = steps.split_at(moment.unwrap_or(steps.len()));
    let side = record.side_of_ply(ply);
    let viewer = viewer.filter(|_| !record.variant.has_perfect_info());
    if viewer == Some(!side) {
        let reason =
            format!("this is {side:?}'s move, and its case has what {:?} cannot know", !side);
        return Err(Error::refused(format!("--ply {ply}").as_ref(), reason));
    }
    let source = if viewer.is_some() { game.names.join(" v ") } else { game.id() };
    let verdict = match after.first() {
        Some(played) => format!("avoid = [\"{}\"]  # The move that was played.\n", played.attempt),
        None => "# Add the attempts under `best` or `avoid`.\n".to_owned(),
    };
    Ok(open_case(run, game, &format!("{source}, ply {ply}"), before, side)? + &verdict)
}

/// The table for the attempt of `side` that follows the steps `before`, less its `best` or `avoid`.
pub fn open_case(
    run: &Run,
    game: &Game,
    name: &str,
    before: &[Step],
    side: Color,
) -> Result<String, Error> {
    let record = &game.record;
    let conditions = run.scheduled(game)?.conditions;
    let has_perfect_info = record.variant.has_perfect_info();
    let mut table = "[[case]]\n".to_owned();
    let mut add = |key: &str, value| table += &format!("{key} = {}\n", inline_toml(&value));
    add("name", json!(name));
    if has_perfect_info {
        add("variant", json!(record.variant.name()));
    } else {
        add("rules", json!(conditions.referee.name));
        add("side", json!(format!("{side:?}").to_lowercase()));
    }
    let usual = record.variant.default_draws();
    if conditions.draws != usual {
        add("reversible_plies", json!(conditions.draws.reversible_plies));
        add("repetition", json!(conditions.draws.repetition));
        add("max_plies", json!(conditions.draws.max_plies));
    }
    if record.has_own_start() {
        add("fen", json!(record.start_fen()));
    }
    // Both sides have seen a step that the referee did not answer.
    let seen = before.iter().filter(|step| step.answer.is_none());
    let seen: Vec<&str> = seen.map(|step| step.attempt.as_str()).collect();
    if !seen.is_empty() {
        add("opening", json!(seen.join(" ")));
    }
    if !has_perfect_info {
        table += "history = [\n";
        table.extend(before.iter().filter_map(|step| history_line(step, side)));
        table += "]\n";
    }
    Ok(table)
}

fn history_line(step: &Step, side: Color) -> Option<String> {
    let answer = step.answer?;
    if answer == Answer::Nonsense || !step.is_heard_by(Some(side)) {
        return None;
    }
    let who = if step.side == side { &step.attempt } else { OPPONENT };
    Some(format!("    \"{who}: {answer}\",\n"))
}
