//! An explanation as HTML, with links into the viewer.

use kriegbench_game::Error;
use kriegbench_report::Example;
use kriegbench_report::document::prose;
use kriegbench_report::html::PageGames;
use kriegbench_report::html::plot::{Axis, Plot, Point, Series, Shape, Tick};
use kriegbench_tournament::Run;
use maud::{Markup, html};

use super::text::{departures, headline, sentence, table, title, top_findings};
use crate::departures::summary;
use crate::explain::result::{Comparison, Explanation};

pub(super) fn whole(explanation: &Explanation, run: &Run) -> Result<String, Error> {
    let body = html! {
        h1 { (title(explanation)) }
        section.answer {
            @if let Some(lead) = departures(explanation) { p { (lead) } }
            p.lead { (headline(explanation)) }
        }
        (summary::leading_html(&explanation.departures, run))
        (findings(explanation, &explanation.findings))
        (evidence(explanation))
    };
    let mut examples = summary::leading_examples(&explanation.departures, run);
    examples.extend(explanation.findings.iter().flat_map(|finding| finding.examples.clone()));
    Ok(PageGames::of_examples(run, examples)?.page_behind(&title(explanation), &body))
}

/// The part of a verdict's report that says why.
pub(crate) fn section(explanation: &Explanation) -> Markup {
    let [first, second] = &explanation.engines;
    html! {
        h2 { "How " (first) " plays beside " (second) }
        p { (headline(explanation)) }
        (findings(explanation, top_findings(explanation)))
        (evidence(explanation))
    }
}

/// Those to which [`section`] links.
pub(crate) fn section_examples(explanation: &Explanation) -> impl Iterator<Item = Example> {
    top_findings(explanation).into_iter().flat_map(|finding| finding.examples.clone())
}

fn findings<'a>(
    explanation: &Explanation,
    shown: impl IntoIterator<Item = &'a Comparison>,
) -> Markup {
    html! {
        ol.findings {
            @for finding in shown {
                li {
                    (prose(&sentence(explanation, finding)))
                    ul {
                        @for example in &finding.examples {
                            @let place = format!("Pair {}, ply {}", example.game.pair, example.ply);
                            li { (example.link(place)) ": " (prose(&example.note)) }
                        }
                    }
                }
            }
        }
    }
}

fn evidence(explanation: &Explanation) -> Markup {
    html! {
        div.charts { (material_chart(explanation)) }
        details {
            summary { "Every measure in every phase" }
            (table(explanation).to_html())
        }
    }
}

fn material_chart(explanation: &Explanation) -> Markup {
    // Against each other, one's lead is the other's loss.
    let shown = if explanation.is_head_to_head { 1 } else { 2 };
    let series = |(who, name): (usize, &String)| {
        let leads = (0..).zip(&explanation.material);
        let points = leads.map(|(ply, leads)| Point::untitled(ply.into(), leads[who])).collect();
        Series { label: format!("{name}, with its 95% band"), shape: Shape::Curve, points }
    };
    let plot = Plot {
        caption: "Lead in material, ply by ply. A game that has ended keeps its last".to_owned(),
        x: Axis::linear("Ply", [0.0, explanation.material.len() as f64]),
        y_title: "Pawns",
        series: explanation.engines.iter().enumerate().take(shown).map(series).collect(),
        reference_lines: vec![Tick::new(0.0, "even")],
    };
    plot.render()
}
