//! The JSON that `viewer.js` steps through.

use std::borrow::Cow;
use std::ops::Not;

use kriegbench_board::{Color, Piece, Square, side_name};
use kriegbench_game::{Game, Step};
use kriegbench_referee::{Answer, Belief};
use kriegbench_tournament::Run;
use kriegbench_tournament::analysis::Beliefs;
use serde::Serialize;

use crate::game::{annotation, describe_result, first_move_number, replay_line_in};
use crate::messages;

/// A game as JSON that is safe inside a `script` element. It holds only what the `blind` side knows.
pub(super) fn game_json(
    run: &Run,
    game: &Game,
    steps: &[Step],
    beliefs: &[Beliefs; 2],
    blind: Option<Color>,
) -> String {
    let record = &game.record;
    let is_kriegspiel = !record.variant.has_perfect_info();
    let mut warnings = Vec::new();
    let [white, black] = Color::ALL.map(|side| {
        if !is_kriegspiel || blind == Some(!side) {
            return Vec::new();
        }
        let beliefs = &beliefs[side as usize];
        warnings.extend(messages::beliefs_warning(side, beliefs));
        let is_moment =
            std::iter::once(true).chain(steps.iter().map(|step| step.is_heard_by(blind)));
        frames(beliefs.after.iter().zip(is_moment).filter(|(_, is)| *is).map(|(belief, _)| belief))
    });
    let heard = steps.iter().filter(|step| step.is_heard_by(blind));
    let scheduled = run.scheduled(game).ok().filter(|_| blind.is_none());
    let start_fen = record.start_fen();
    let json = GameJson {
        id: blind.is_none().then(|| game.id()),
        white: game.name(Color::White),
        black: game.name(Color::Black),
        variant: record.variant.name(),
        blind: is_kriegspiel,
        result: describe_result(record),
        board: placement(&start_fen, blind),
        number: first_move_number(record),
        steps: heard.map(|step| StepJson::new(step, blind)).collect(),
        beliefs: BeliefsJson { white, black },
        warnings,
        replay: scheduled.map(|scheduled| replay_line_in(run, &scheduled, record)),
    };
    serde_json::json!(json).to_string().replace('<', "\\u003c")
}

/// The first field of a FEN. For a `blind` side, each square without a man of its own is a `1`.
fn placement(fen: &str, blind: Option<Color>) -> Cow<'_, str> {
    let placement = fen.split(' ').next().unwrap_or(fen);
    let Some(side) = blind else { return placement.into() };
    let mut known = String::new();
    for mark in placement.chars() {
        if mark == '/' || (mark.is_alphabetic() && mark.is_uppercase() == (side == Color::White)) {
            known.push(mark);
        } else {
            known += &"1".repeat(mark.to_digit(10).unwrap_or(1) as usize);
        }
    }
    known.into()
}

#[derive(Serialize)]
struct GameJson<'a> {
    id: Option<String>,
    white: &'a str,
    black: &'a str,
    variant: &'a str,
    blind: bool,
    result: String,
    board: Cow<'a, str>,
    number: u64,
    steps: Vec<StepJson<'a>>,
    beliefs: BeliefsJson,
    warnings: Vec<String>,
    replay: Option<String>,
}

/// What is absent or false is left out, to keep the page small.
#[derive(Serialize)]
struct StepJson<'a> {
    side: &'a str,
    attempt: &'a str,
    text: &'a str,
    /// The attempt as its maker writes it, where that differs.
    #[serde(skip_serializing_if = "Option::is_none")]
    own: Option<&'a str>,
    /// The referee's answer, or else the move's score, depth and time.
    #[serde(skip_serializing_if = "Option::is_none")]
    said: Option<String>,
    /// The score, depth and time of a move of Kriegspiel, which the opponent is not shown.
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    capture: Option<String>,
    /// The opponent does not hear of it.
    #[serde(skip_serializing_if = "Not::not")]
    private: bool,
    /// The opponent does not see what was attempted.
    #[serde(skip_serializing_if = "Not::not")]
    secret: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    board: Option<Cow<'a, str>>,
}

impl<'a> StepJson<'a> {
    fn new(step: &'a Step, blind: Option<Color>) -> Self {
        let text = step.text(blind);
        let own_text = step.text(blind.or(Some(step.side)));
        let said = match step.answer {
            Some(answer) => Some(answer.sentence(step.side)),
            None => step.note.map(annotation),
        };
        let capture = match step.answer {
            Some(Answer::Moved(announcement)) => announcement.capture,
            _ => None,
        };
        Self {
            side: side_name(step.side),
            attempt: if step.is_seen_by(blind) { &step.attempt } else { "" },
            text,
            own: if own_text == text { None } else { Some(own_text) },
            said,
            note: step.answer.and(step.note).filter(|_| blind.is_none()).map(annotation),
            capture: capture.map(|capture| capture.square.to_string()),
            private: !step.is_public,
            secret: !step.is_seen_by(Some(!step.side)),
            board: step.fen_after.as_deref().map(|fen| placement(fen, blind)),
        }
    }
}

#[derive(Serialize)]
struct BeliefsJson {
    white: Vec<Frame>,
    black: Vec<Frame>,
}

/// A player's belief after one step.
#[derive(Serialize)]
#[serde(untagged)]
enum Frame {
    /// Written as `null`.
    Missing,
    /// Written as `true`.
    Unchanged(bool),
    Encoded(String),
}

fn frames<'a>(beliefs: impl Iterator<Item = &'a Option<Belief>>) -> Vec<Frame> {
    let mut frames = Vec::new();
    let mut previous = None;
    for belief in beliefs {
        frames.push(match belief {
            None => Frame::Missing,
            Some(belief) if previous == Some(belief) => Frame::Unchanged(true),
            Some(belief) => Frame::Encoded(encode(belief)),
        });
        previous = belief.as_ref();
    }
    frames
}

/// Percentages from a1 to h8: for any man, and then for each kind. Each is two digits in base 36,
/// and a number above 100 stands for that many zeros less 100.
fn encode(belief: &Belief) -> String {
    const BASE: u32 = 36;

    let mut chances = Square::ALL.map(|square| belief.of_any(square)).to_vec();
    for piece in Piece::ALL {
        chances.extend(Square::ALL.map(|square| belief.of(piece, square)));
    }
    let percents: Vec<u32> =
        chances.iter().map(|chance| ((100.0 * chance).round() as u32).min(100)).collect();
    let mut text = String::new();
    for run in percents.chunk_by(|&a, &b| a == 0 && b == 0) {
        let number = if run[0] == 0 { 100 + run.len() as u32 } else { run[0] };
        text.extend(char::from_digit(number / BASE, BASE));
        text.extend(char::from_digit(number % BASE, BASE));
    }
    text
}
