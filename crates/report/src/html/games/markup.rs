//! The markup of the list and of the viewer, which the scripts of this folder bring to life.

use kriegbench_board::{Color, side_name};
use maud::{Markup, PreEscaped, html};

use super::data::PageData;
use crate::PAIR_SCORES;

const SCRIPTS: [&str; 5] = [
    include_str!("games.js"),
    include_str!("board.js"),
    include_str!("viewer.js"),
    include_str!("list.js"),
    include_str!("pages.js"),
];
const STYLES: [&str; 2] = [include_str!("list.css"), include_str!("viewer.css")];

/// In the order of a belief's layers.
const BELIEF_LAYERS: [(&str, &str); 7] = [
    ("any", "any man"),
    ("pawn", "a pawn"),
    ("knight", "a knight"),
    ("bishop", "a bishop"),
    ("rook", "a rook"),
    ("queen", "a queen"),
    ("king", "the king"),
];

/// What a page shows if its address names nothing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Home {
    Front,
    List,
    Viewer { ply: u64 },
}

pub(super) fn screens(home: Home, data: &PageData<'_>) -> Markup {
    let address = match home {
        Home::Front => String::new(),
        Home::List => "games".to_owned(),
        Home::Viewer { ply } => format!("ply={ply}"),
    };
    html! {
        style { (PreEscaped(STYLES.concat())) }
        nav #nav hidden {
            @if home == Home::Front { a href="#" { "← The report" } }
            @if !matches!(home, Home::Viewer { .. }) { a #to-list href="#games" { "← The list" } }
        }
        (list())
        (viewer(data.blind))
        noscript { p { "The games need JavaScript. " code { "kriegbench show" } " prints one as text." } }
        script #data type="application/json" data-home=(address) { (PreEscaped(data.to_json())) }
        script { (PreEscaped(format!("'use strict';{{\n{}}}", SCRIPTS.concat()))) }
    }
}

/// A control that is named as its part of the address is. A browser must not put back an earlier choice.
fn select(name: &str, label: &str, options: &[(&str, &str)]) -> Markup {
    html! {
        label {
            (label) " "
            select id=(name) name=(name) autocomplete="off" {
                @for (value, text) in options {
                    option value=(value) { (text) }
                }
            }
        }
    }
}

fn list() -> Markup {
    let any = ("", "any");
    let results =
        [("win", "win"), ("draw", "draw"), ("loss", "loss"), ("1-0", "1-0"), ("0-1", "0-1")];
    let pair_scores = ["lost", "won"].into_iter().chain(PAIR_SCORES).map(|score| (score, score));
    let orders = [
        ("", "as listed"),
        ("upset", "upsets first"),
        ("plies", "shortest first"),
        ("longest", "longest first"),
    ];
    html! {
        section #list hidden {
            h1 { "Games" }
            form #filters .controls {
                (select("engine", "Engine", &[any]))
                (select("against", "Against", &[any]))
                (select("side", "Side", &[any, ("white", "White"), ("black", "Black")]))
                (select("result", "Result", &[&[any], &results[..]].concat()))
                (select("pair-score", "Pair", &[any].into_iter().chain(pair_scores).collect::<Vec<_>>()))
                (select("variant", "Variant", &[any]))
                (select("ending", "Ending", &[any]))
                label {
                    "Plies "
                    input name="min-plies" type="number" min="0" autocomplete="off" aria-label="Least plies";
                    " to "
                    input name="max-plies" type="number" min="0" autocomplete="off" aria-label="Most plies";
                }
                (select("sort", "Order", &orders))
            }
            p #count aria-live="polite" {}
            pre #command {}
            table #rows {
                thead {
                    tr {
                        @for title in ["Game", "White", "Black", "Result", "Ending"] {
                            th.name scope="col" { (title) }
                        }
                        th scope="col" { a #by-plies { "Plies" } }
                        th scope="col" { a #by-upset { "Upset" } }
                    }
                }
                tbody {}
            }
            p.note { "An upset is measured in points: how far the result is from what the ratings expect." }
        }
    }
}

fn viewer(blind: Option<Color>) -> Markup {
    let views = [None, Some(Color::White), Some(Color::Black)].into_iter();
    let views = views.filter(|&side| blind.is_none() || side == blind);
    let views: Vec<_> =
        views.map(|side| side.map_or("referee", side_name)).map(|it| (it, it)).collect();
    let believers = [("none", "none"), ("white", "White's"), ("black", "Black's")];
    html! {
        section #missing hidden {
            p.warning { "This page does not hold that game. In the run's folder, this shows it:" }
            pre {}
        }
        section #viewer hidden {
            h1 #players {}
            p #about {}
            div #look {}
            div.stage {
                div.play {
                    p #now aria-live="polite" { span #place {} span #words {} }
                    div #board .board {}
                    div.steps {
                        button #first title="Start (Home)" { "|<" }
                        button #back title="Back (←)" { "<" }
                        input #slider type="range" min="0" value="0" autocomplete="off" aria-label="Step";
                        button #forward title="Forward (→)" { ">" }
                        button #last title="End (End)" { ">|" }
                    }
                }
                div.panel {
                    div #views .controls {
                        (select("view", "View", &views))
                        (select("believer", "Belief", &believers))
                        (select("kind", "of", &BELIEF_LAYERS))
                    }
                    p #key .note {}
                    ol #log {}
                }
            }
            div #warnings {}
            pre #replay {}
        }
    }
}
