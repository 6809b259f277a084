//! An audit's part of the HTML report.

use kriegbench_board::Square;
use kriegbench_report::Example;
use kriegbench_report::html::board;
use kriegbench_report::numbers::{count_of, percent};
use kriegbench_tournament::{Run, config};
use maud::{Markup, html};

use super::text::{
    describe, endgames_table, first_moves, lines_table, replay_of, replay_of_ending,
};
use crate::audit::{Audit, Line, Predictability};

pub(super) fn sections(audit: &Audit, run: &Run) -> Markup {
    html! {
        @if !audit.lines.is_empty() {
            (lines_table(audit).to_html())
            h2 { "The lines" }
            div.figures {
                @for line in &audit.lines {
                    (line_figure(audit, line, run))
                }
            }
        }
        @if !audit.endgames.is_empty() {
            h2 { "Endings" }
            (endgames_table(audit).to_html())
            @for endgame in audit.endgames.iter().filter(|each| each.wins < each.games) {
                details {
                    summary { (endgame.material) " against " (endgame.defender) ": a game that it did not win" }
                    pre { (replay_of_ending(endgame, run)) }
                    pre { (endgame.to_toml()) }
                }
            }
        }
        @if audit.predictability.iter().all(|predictability| predictability.games > 0) {
            h2 { "Predictability" }
            @for predictability in &audit.predictability {
                (heat_maps(predictability))
            }
        }
    }
}

fn line_figure(audit: &Audit, line: &Line, run: &Run) -> Markup {
    let armies = [*audit.start.army(line.side), *audit.start.army(!line.side)];
    html! {
        figure {
            figcaption { (line.engine.name) ": " (audit.verdict_of(line).word()) }
            (board::line(line.side, &armies, &line.moves))
            p { (describe(line)) " The line itself mates in " (percent(line.mates)) " of them." }
            @if let Some(example) = example(line) {
                p { (example.link("Open a game in the viewer")) }
            }
            details {
                summary { "To replay it, or to gate against it" }
                @if let Some(replay) = replay_of(line, run) {
                    pre { (replay) }
                }
                pre { (config::text::of_engine(&line.engine)) }
            }
        }
    }
}

/// Its best game, from the start.
pub(super) fn example(line: &Line) -> Option<Example> {
    let note =
        format!("As {:?}, {} sets out to play {}.", line.side, line.engine.name, line.notation);
    Some(Example::at(line.example.clone()?, 0, note))
}

fn heat_maps(predictability: &Predictability) -> Markup {
    let side = predictability.side;
    let maps = |man: &str, counts_of: fn(&_) -> &[u64; Square::NUM]| {
        html! {
            div.figures {
                @for placement in predictability.placements.iter().filter(|placement| placement.games > 0) {
                    figure {
                        figcaption { (format!("{side:?}'s {man} after {} moves", placement.moves)) }
                        (board::heat_map(side, counts_of(placement), placement.games))
                        p.note { "In percent of " (count_of(placement.games, "game")) "." }
                    }
                }
            }
        }
    };
    html! {
        p { (first_moves(predictability)) }
        (maps("king", |placement| &placement.king))
        details {
            summary { (format!("{side:?}'s queen")) }
            (maps("queen", |placement| &placement.queen))
        }
    }
}
