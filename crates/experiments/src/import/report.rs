//! What an import has done.

use std::path::Path;

use kriegbench_report::NextStep;
use kriegbench_report::numbers::count_of;
use serde_json::json;

use crate::import::Imported;

pub fn text(imported: &Imported, folder: &Path) -> String {
    let games = count_of(imported.games, "game");
    let players = count_of(imported.players as u64, "player");
    let rules = imported.rules.map(|rules| format!(", with Kriegspiel under {} rules", rules.name));
    let mut text = format!("Imported {games} of {players}{}.", rules.unwrap_or_default());
    if imported.left_out > 0 {
        text += &format!(" Left out {}.", count_of(imported.left_out, "game"));
    }
    let first = format!("--game {}", imported.first_game);
    let mut steps = vec![NextStep::command("see the first game", "show", folder, &first)];
    if imported.games > 1 {
        steps.push(NextStep::command("list the games", "games", folder, ""));
        steps.push(NextStep::command("rate the players", "report", folder, ""));
    }
    format!("{text}\n\n{}", NextStep::lines(&steps))
}

pub fn json(imported: &Imported) -> String {
    let summary = json!({
        "games": imported.games,
        "left_out": imported.left_out,
        "players": imported.players,
        "rules": imported.rules.map(|rules| rules.name),
        "first_game": imported.first_game,
    });
    format!("{summary:#}")
}
