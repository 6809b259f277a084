//! How often two engines depart, and after what.

use kriegbench_game::Events;
use kriegbench_report::Example;
use kriegbench_report::document::Block;
use kriegbench_report::numbers::{count, count_of};
use kriegbench_tournament::Run;
use kriegbench_tournament::analysis::departures::{Cause, Departures, Maker};
use maud::{Markup, html};
use serde_json::{Value, json};

use super::shown::Shown;

/// The departures that a gate and `explain` give in full.
const FEW: usize = 1;
const FEW_IN_JSON: usize = 3;

/// How often and how early they depart, in so many of `noun`. There must be a departure.
pub(crate) fn extent(found: &Departures, noun: &str) -> String {
    let [candidate, baseline] = &found.engines;
    format!(
        "{candidate} departs from {baseline} in {} of {}{}.",
        count(found.plies.len() as u64),
        count_of(found.games, noun),
        if found.are_at_once { ", and at once" } else { "" },
    )
}

/// What the departures come after.
pub(crate) fn diagnosis(found: &Departures) -> Vec<String> {
    if found.are_at_once {
        let sentence = "The change touches every game, as another setting or another order of \
                        random numbers does, so no one event is its cause.";
        return vec![sentence.to_owned()];
    }
    if found.causes.is_empty() {
        return vec!["No event stands out as the cause.".to_owned()];
    }
    let sentence = |&Cause { event, maker, departures, occurrences, is_joint }: &Cause| {
        let by = match maker {
            Maker::Own => " by the engine itself",
            Maker::Opponent => " by the opponent",
            Maker::Either if Events::SHARED.has(event) => "",
            Maker::Either => " by either side",
        };
        format!(
            "{} {}{by} ({}). It came up {}, and before {} of the {}.",
            if is_joint { "Together with" } else { "Likely cause:" },
            event.phrase(),
            event.name(),
            count_of(occurrences, "time"),
            count(departures),
            count_of(found.plies.len() as u64, "departure"),
        )
    };
    found.causes.iter().map(sentence).collect()
}

/// The paragraph with which a gate and `explain` lead, if there is a departure.
pub(crate) fn lead(found: &Departures, noun: &str) -> Option<String> {
    (!found.plies.is_empty())
        .then(|| format!("{} {}", extent(found, noun), diagnosis(found).join(" ")))
}

/// The departures that go with that paragraph.
fn leading<'a>(found: &'a Departures, run: &'a Run) -> impl Iterator<Item = Shown<'a>> {
    Shown::all(found, run).take(if found.are_at_once { 0 } else { FEW })
}

pub(crate) fn leading_blocks(found: &Departures, run: &Run) -> Vec<Block<'static>> {
    leading(found, run).flat_map(|shown| shown.blocks("The earliest", None)).collect()
}

pub(crate) fn leading_html(found: &Departures, run: &Run) -> Markup {
    html! { @for shown in leading(found, run) { (shown.html("The earliest", true)) } }
}

pub(crate) fn leading_json(found: &Departures, run: &Run) -> Value {
    Shown::all(found, run).take(FEW_IN_JSON).map(|shown| shown.json()).collect()
}

pub(crate) fn leading_examples(found: &Departures, run: &Run) -> Vec<Example> {
    leading(found, run).map(|shown| shown.example()).collect()
}

pub(crate) fn causes_json(found: &Departures) -> Value {
    let json = |&Cause { event, maker, departures, occurrences, is_joint }: &Cause| {
        json!({
            "event": event.name(),
            "departures": departures,
            "occurrences": occurrences,
            "by": maker.name(),
            "joint": is_joint,
        })
    };
    found.causes.iter().map(json).collect()
}
