//! One game for programs.

use kriegbench_board::{Color, Square, side_name};
use kriegbench_game::{Conditions, Game, Step};
use kriegbench_referee::{Answer, Belief};
use kriegbench_tournament::analysis::Beliefs;
use serde_json::{Value, json};

use super::facts::{KnownPlay, blind_side};
use crate::export::StepFacts;
use crate::json::round;

/// The keys of a row of `export games` that a lone game has, and its digest and replay line.
pub fn summary_json(game: &Game, replay_line: &str) -> String {
    format!("{:#}", summary(game, &KnownPlay::to_referee(&game.record), replay_line))
}

/// The keys of [`summary_json`], and the game's id, its rules and each step, as `viewer` knows them. The steps
/// have any of White's and Black's `beliefs`.
pub fn json(
    game: &Game,
    steps: &[Step],
    conditions: &Conditions,
    viewer: Option<Color>,
    beliefs: &[Beliefs],
    replay_line: &str,
) -> String {
    let has_perfect_info = game.record.variant.has_perfect_info();
    let summary = match blind_side(game, viewer) {
        None => summary(game, &KnownPlay::to_referee(&game.record), replay_line),
        Some(side) => {
            let play = KnownPlay::to_side(&game.record, steps, side, conditions);
            let mut summary = summary(game, &play, replay_line);
            for key in ["seed", "digest", "replay"] {
                summary[key] = Value::Null;
            }
            summary
        }
    };
    let heard = steps.iter().enumerate().filter(|(_, step)| step.is_heard_by(viewer));
    let of_step = |(index, step): (usize, &Step)| {
        let is_visible = viewer.is_none_or(|side| side == step.side);
        let own = beliefs.get(step.side as usize).filter(|_| is_visible);
        joined([
            json!({ "ply": step.ply, "side": side_name(step.side) }),
            json!(StepFacts::new(step, viewer)),
            json!({
                "notation": step.is_seen_by(viewer).then(|| step.text(viewer)),
                "answer": step.answer.as_ref().map(Answer::to_string),
                "text": step.answer.map(|answer| answer.sentence(step.side)),
                "heard_by": if step.is_public { "both" } else { "mover" },
                "fen_after": step.fen_after.as_ref().filter(|_| has_perfect_info || viewer.is_none()),
                "belief": own.and_then(|own| own.after.get(index)?.as_ref()).map(chances),
            }),
        ])
    };
    let rules = (!has_perfect_info).then_some(conditions.referee.name);
    let whole = joined([
        json!({ "game": game.id(), "rules": rules }),
        summary,
        json!({ "opening": game.record.opening, "steps": heard.map(of_step).collect::<Value>() }),
    ]);
    format!("{whole:#}")
}

fn summary(game: &Game, play: &KnownPlay, replay_line: &str) -> Value {
    let record = &game.record;
    let [white_illegal, black_illegal] = play.illegal;
    json!({
        "variant": record.variant.name(),
        "seed": record.known_seed().map(|seed| seed.to_string()),
        "white": game.name(Color::White),
        "black": game.name(Color::Black),
        "result": record.result(),
        "ending": record.outcome.ending.word(),
        "plies": record.plies(),
        "white_illegal": white_illegal,
        "black_illegal": black_illegal,
        "start_fen": record.start_fen(),
        "moves": play.moves,
        "digest": record.digest(),
        "replay": (!replay_line.starts_with('#')).then_some(replay_line),
    })
}

/// One object with the keys of all `objects`, in their order.
fn joined(objects: [Value; 3]) -> Value {
    objects.iter().filter_map(Value::as_object).flat_map(|object| object.clone()).collect()
}

fn chances(belief: &Belief) -> Vec<f64> {
    Square::ALL.map(|square| round(belief.of_any(square).into(), 4)).to_vec()
}
