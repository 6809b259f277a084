//! One game for programs.

use kriegbench_board::Color;
use kriegbench_game::{Conditions, Game, Step};
use kriegbench_referee::{Answer, Belief};
use kriegbench_tournament::analysis::Beliefs;
use serde::Serialize;

use super::facts::{KnownPlay, blind_side, side_name};
use crate::export::StepFacts;
use crate::json::{round, to_pretty};

/// The keys of a row of `export games` that a lone game has, and its digest and replay line.
pub fn summary_json(game: &Game, replay_line: &str) -> String {
    to_pretty(&GameJson::new(game, replay_line))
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
    let mut summary = GameJson::new(game, replay_line);
    if let Some(side) = blind_side(game, viewer) {
        let play = KnownPlay::to_side(&game.record, steps, side, conditions);
        summary.moves = play.moves.join(" ");
        [summary.white_illegal, summary.black_illegal] = play.illegal;
        (summary.seed, summary.digest, summary.replay) = (None, None, None);
    }
    let heard = steps.iter().enumerate().filter(|(_, step)| step.is_heard_by(viewer));
    let step_json = |(index, step): (usize, &Step)| {
        let is_visible = viewer.is_none_or(|side| side == step.side);
        let own = beliefs.get(step.side as usize).filter(|_| is_visible);
        StepJson {
            ply: step.ply,
            side: side_name(step.side),
            facts: StepFacts::new(step, viewer),
            notation: step.is_seen_by(viewer).then(|| step.text(viewer).to_owned()),
            answer: step.answer.as_ref().map(Answer::to_string),
            text: step.answer.map(|answer| answer.sentence(step.side)),
            heard_by: if step.is_public { "both" } else { "mover" },
            fen_after: if has_perfect_info || viewer.is_none() {
                step.fen_after.clone()
            } else {
                None
            },
            belief: own.and_then(|own| own.after.get(index)?.as_ref()).map(chances),
        }
    };
    to_pretty(&WholeGameJson {
        game: game.id(),
        rules: (!has_perfect_info).then_some(conditions.referee.name),
        summary,
        opening: game.record.opening(),
        steps: heard.map(step_json).collect(),
    })
}

fn chances(belief: &Belief) -> Vec<f64> {
    kriegbench_board::Square::ALL.map(|square| round(belief.of_any(square).into(), 4)).to_vec()
}

#[derive(Serialize)]
struct GameJson<'a> {
    variant: &'a str,
    seed: Option<String>,
    white: &'a str,
    black: &'a str,
    result: &'a str,
    ending: &'a str,
    plies: u64,
    white_illegal: Option<u64>,
    black_illegal: Option<u64>,
    start_fen: String,
    moves: String,
    digest: Option<String>,
    replay: Option<&'a str>,
}

impl<'a> GameJson<'a> {
    fn new(game: &'a Game, replay_line: &'a str) -> Self {
        let record = &game.record;
        let [white_illegal, black_illegal] = record.tallies.map(|tally| Some(tally.illegal));
        Self {
            variant: record.variant.name(),
            seed: record.known_seed().map(|seed| seed.to_string()),
            white: game.name(Color::White),
            black: game.name(Color::Black),
            result: record.result(),
            ending: record.outcome.ending.word(),
            plies: record.plies(),
            white_illegal,
            black_illegal,
            start_fen: record.start_fen(),
            moves: record.moves().collect::<Vec<_>>().join(" "),
            digest: Some(record.digest()),
            replay: (!replay_line.starts_with('#')).then_some(replay_line),
        }
    }
}

#[derive(Serialize)]
struct WholeGameJson<'a> {
    game: String,
    rules: Option<&'a str>,
    #[serde(flatten)]
    summary: GameJson<'a>,
    opening: &'a str,
    steps: Vec<StepJson>,
}

#[derive(Serialize)]
struct StepJson {
    ply: u64,
    side: &'static str,
    #[serde(flatten)]
    facts: StepFacts,
    notation: Option<String>,
    answer: Option<String>,
    text: Option<String>,
    heard_by: &'static str,
    fen_after: Option<String>,
    belief: Option<Vec<f64>>,
}
