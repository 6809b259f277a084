//! The markup of the game viewer, which `viewer.js` brings to life.

use kriegbench_board::{Color, side_name};
use kriegbench_game::{Game, Step};
use kriegbench_tournament::Run;
use kriegbench_tournament::analysis::Beliefs;
use maud::{Markup, PreEscaped, html};

use super::page::page;
use super::viewer_data;
use crate::game::blind_side;

/// In the order of a belief's layers in [`viewer_data`].
const BELIEF_LAYERS: [&str; 7] =
    ["any man", "a pawn", "a knight", "a bishop", "a rook", "a queen", "the king"];

/// A page with one game, as `viewer` knows it. The referee is `None`. It opens after `ply`.
pub fn viewer(
    run: &Run,
    game: &Game,
    steps: &[Step],
    beliefs: &[Beliefs; 2],
    viewer: Option<Color>,
    ply: Option<u64>,
) -> String {
    let title = format!("{} v {}", game.name(Color::White), game.name(Color::Black));
    let blind = blind_side(game, viewer);
    let games = [viewer_data::game_json(run, game, steps, beliefs, blind)];
    let body = html! {
        h1 { (title) }
        (widget(&games, blind, ply))
    };
    page(&title, &body)
}

/// The viewer for `games`, each of which is from [`viewer_data::game_json`].
pub(super) fn widget(games: &[String], viewer: Option<Color>, ply: Option<u64>) -> Markup {
    html! {
        div #viewer tabindex="0" data-ply=[ply] {
            select #game aria-label="Game" hidden[games.len() < 2] {}
            p #about {}
            div.stage {
                div {
                    div #board .board {}
                    div.steps {
                        button #first title="Start (Home)" { "|<" }
                        button #back title="Back (←)" { "<" }
                        input #slider type="range" min="0" value="0" aria-label="Step";
                        button #forward title="Forward (→)" { ">" }
                        button #last title="End (End)" { ">|" }
                    }
                }
                div.panel {
                    (controls(viewer))
                    p #key .note {}
                    ol #log aria-live="polite" {}
                }
            }
            div #warnings {}
            pre #replay {}
            noscript { "The viewer needs JavaScript. `kriegbench show` prints a game as text." }
        }
        script #games type="application/json" { "[" (PreEscaped(games.join(","))) "]" }
        script { (PreEscaped(include_str!("viewer.js"))) }
    }
}

fn controls(viewer: Option<Color>) -> Markup {
    html! {
        div #controls {
            label {
                "View "
                select #view {
                    @for side in [None, Some(Color::White), Some(Color::Black)] {
                        @if viewer.is_none() || side == viewer {
                            @let name = side.map_or("referee", side_name);
                            option value=(name) { (name) }
                        }
                    }
                }
            }
            label {
                "Belief "
                select #believer {
                    option value="none" { "none" }
                    option value="white" { "White's" }
                    option value="black" { "Black's" }
                }
            }
            label {
                "of "
                select #kind {
                    @for (layer, name) in BELIEF_LAYERS.iter().enumerate() {
                        option value=(layer) { (name) }
                    }
                }
            }
        }
    }
}
