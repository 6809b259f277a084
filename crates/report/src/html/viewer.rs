//! The game viewer: its markup, and the data that `viewer.js` steps through.

use kriegbench_board::{Color, Piece, Square};
use kriegbench_referee::{Answer, Belief};
use kriegbench_tournament::{Beliefs, Game, Run, Step};
use maud::{Markup, PreEscaped, html};
use serde_json::{Value as Json, json};

use super::page;
use crate::game::{first_move_number, note_text, replay_line, side_name};
use crate::notes;

/// A page with one game, which opens in the view of `viewer`. The referee is `None`.
pub fn viewer(
    run: &Run,
    game: &Game,
    steps: &[Step],
    beliefs: &[Beliefs; 2],
    viewer: Option<Color>,
) -> String {
    let title = format!("{} v {}", game.name(Color::White), game.name(Color::Black));
    page(&title, &html! { h1 { (title) } (widget(&[data(run, game, steps, beliefs)], viewer)) })
}

/// The viewer for `games`, each of which is from [`data`].
pub(super) fn widget(games: &[String], viewer: Option<Color>) -> Markup {
    let kinds = ["any man", "a pawn", "a knight", "a bishop", "a rook", "a queen", "the king"];
    html! {
        div #viewer tabindex="0" {
            select #game aria-label="Game" hidden[games.len() < 2] {}
            p #about {}
            div.stage {
                div {
                    div #board {}
                    div.steps {
                        button #first title="Start (Home)" { "|<" }
                        button #back title="Back (←)" { "<" }
                        input #slider type="range" min="0" value="0" aria-label="Step";
                        button #forward title="Forward (→)" { ">" }
                        button #last title="End (End)" { ">|" }
                    }
                }
                div.panel {
                    div #controls {
                        label { "View " select #view {
                            @for side in [None, Some(Color::White), Some(Color::Black)] {
                                @let name = side.map_or("referee", side_name);
                                option value=(name) selected[side == viewer] { (name) }
                            }
                        } }
                        label { "Belief " select #believer {
                            option value="none" { "none" }
                            option value="white" { "White's" }
                            option value="black" { "Black's" }
                        } }
                        label { "of " select #kind { @for (layer, kind) in kinds.iter().enumerate() { option value=(layer) { (kind) } } } }
                    }
                    p #key .note {}
                    ol #log aria-live="polite" {}
                }
            }
            div #warnings {}
            pre #replay {}
            noscript { "The viewer needs JavaScript. `kriegbench show` prints a game as text." }
        }
        script #games type="application/json" { (PreEscaped(format!("[{}]", games.join(",")))) }
        script { (PreEscaped(include_str!("viewer.js"))) }
    }
}

/// A game as JSON that is safe inside a `script` element.
pub(super) fn data(run: &Run, game: &Game, steps: &[Step], beliefs: &[Beliefs; 2]) -> String {
    let record = &game.record;
    let step = |step: &Step| {
        let mut json = json!({
            "side": side_name(step.side),
            "attempt": step.attempt,
            "text": step.text(None),
            "own": Some(step.text(Some(step.side))).filter(|own| *own != step.text(None)),
            "said": step.answer.map(|answer| answer.sentence(step.side)).or(step.note.map(note_text)),
            "capture": if let Some(Answer::Moved(said)) = step.answer { said.capture.map(|capture| capture.square.to_string()) } else { None },
            "private": (!step.is_public).then_some(true),
            "secret": (!step.is_seen_by(Some(!step.side))).then_some(true),
            "board": step.fen_after.as_deref().and_then(|fen| fen.split(' ').next()),
        });
        json.as_object_mut()
            .into_iter()
            .for_each(|fields| fields.retain(|_, value| !value.is_null()));
        json
    };
    let remarks = Color::ALL
        .into_iter()
        .zip(beliefs)
        .filter(|_| !record.variant.is_open())
        .filter_map(|(side, beliefs)| notes::beliefs(side, beliefs));
    let json = json!({
        "id": game.id(),
        "white": game.name(Color::White),
        "black": game.name(Color::Black),
        "variant": record.variant.name(),
        "blind": !record.variant.is_open(),
        "result": format!("{} by {}", record.outcome.result(), record.outcome.ending),
        "board": record.start_fen().split(' ').next(),
        "number": first_move_number(record),
        "steps": steps.iter().map(step).collect::<Json>(),
        "beliefs": { "white": frames(&beliefs[0]), "black": frames(&beliefs[1]) },
        "warnings": remarks.collect::<Json>(),
        "replay": run.fixture(game).ok().map(|fixture| replay_line(&fixture, record, run.harness())),
    });
    json.to_string().replace('<', "\\u003c")
}

/// A text for each belief, `true` for one that is the same as the one before, and `null` for none.
fn frames(beliefs: &Beliefs) -> Json {
    let after = &beliefs.after;
    let frame = |index: usize| match &after[index] {
        Some(_) if index > 0 && after[index - 1] == after[index] => json!(true),
        belief => json!(belief.as_ref().map(packed)),
    };
    (0..after.len()).map(frame).collect()
}

/// Percentages from a1 to h8: for any man, and then for each kind. Each is two digits in base 36,
/// and a number above 100 stands for that many zeros less 100.
fn packed(belief: &Belief) -> String {
    let kinds =
        Piece::ALL.into_iter().flat_map(|piece| Square::ALL.map(|square| belief.of(piece, square)));
    let chances = Square::ALL.map(|square| belief.of_any(square)).into_iter().chain(kinds);
    let percents: Vec<u32> =
        chances.map(|chance| ((100.0 * chance).round() as u32).min(100)).collect();
    let numbers = percents
        .chunk_by(|a, b| (*a, *b) == (0, 0))
        .map(|run| if run[0] == 0 { 100 + run.len() as u32 } else { run[0] });
    numbers
        .flat_map(|number| [number / 36, number % 36])
        .filter_map(|digit| char::from_digit(digit, 36))
        .collect()
}
