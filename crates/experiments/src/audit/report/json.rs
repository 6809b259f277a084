//! An audit as JSON.

use kriegbench_board::{Square, side_name};
use kriegbench_report::json::{round_elo, round_ratio};
use kriegbench_tournament::{Run, config};
use serde_json::{Map, Value, json};

use super::text::{replay_of, replay_of_ending};
use crate::audit::{Audit, Endgame, Line, Placement, Predictability};

pub(super) fn of(audit: &Audit, run: &Run) -> Value {
    let [white, black] = audit.predictability.each_ref().map(of_predictability);
    json!({
        "verdict": audit.verdict().word(),
        "engine": audit.target.name,
        "finisher": audit.finisher,
        "seeding": audit.seeding,
        "effort": audit.effort,
        "max_gain": audit.max_gain,
        "max_thrown": audit.max_thrown,
        "finished": audit.is_finished,
        "lines": audit.lines.iter().map(|line| of_line(audit, line, run)).collect::<Value>(),
        "endgames": audit.endgames.iter().map(|each| of_endgame(audit, each, run)).collect::<Value>(),
        "openings": { "white": white, "black": black },
        "error": audit.error,
    })
}

fn of_line(audit: &Audit, line: &Line, run: &Run) -> Value {
    json!({
        "side": side_name(line.side),
        "script": line.script,
        "verdict": audit.verdict_of(line).word(),
        "games": line.results.games(),
        "score": line.score.value.map(round_ratio),
        "score_low": line.score.low.map(round_ratio),
        "score_high": line.score.high.map(round_ratio),
        "par": line.par.value.map(round_ratio),
        "gain": line.gain.value.map(round_elo),
        "gain_low": line.gain.low.map(round_elo),
        "gain_high": line.gain.high.map(round_elo),
        "mates": round_ratio(line.mates),
        "replay": replay_of(line, run),
        "spec": config::spec::write(&line.engine),
        "toml": config::text::of_engine(&line.engine),
    })
}

fn of_endgame(audit: &Audit, endgame: &Endgame, run: &Run) -> Value {
    json!({
        "material": endgame.material,
        "defender": endgame.defender,
        "games": endgame.games,
        "won": endgame.won.value.map(round_ratio),
        "won_low": endgame.won.low.map(round_ratio),
        "won_high": endgame.won.high.map(round_ratio),
        "thrown": audit.is_thrown(endgame),
        "replay": replay_of_ending(endgame, run),
        "toml": endgame.to_toml(),
    })
}

fn of_predictability(predictability: &Predictability) -> Value {
    json!({
        "games": predictability.games,
        "commonest_first_move": predictability.commonest_first_move().map(|(_, share)| round_ratio(share)),
        "first_moves": predictability.first_moves,
        "placements": predictability.placements.iter().map(of_placement).collect::<Value>(),
    })
}

fn of_placement(placement: &Placement) -> Value {
    json!({
        "moves": placement.moves,
        "games": placement.games,
        "king": by_square(&placement.king),
        "queen": by_square(&placement.queen),
    })
}

fn by_square(counts: &[u64; Square::NUM]) -> Map<String, Value> {
    let counted = Square::ALL.iter().zip(counts).filter(|(_, count)| **count > 0);
    counted.map(|(square, count)| (square.to_string(), json!(count))).collect()
}
