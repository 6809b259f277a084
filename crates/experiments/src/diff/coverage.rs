//! The events that a diff's games held.

use kriegbench_report::document::Table;
use kriegbench_report::numbers::{count, or_missing};
use kriegbench_tournament::analysis::departures::{Coverage, Maker};
use serde_json::Value;

pub(super) fn table(coverage: &Coverage) -> Table<'_> {
    let mut table = Table::of(coverage.events()).name("Event", |event| event.name());
    for (maker, title) in Maker::ALL.into_iter().zip(["Own moves", "Opponent's", "All"]) {
        table =
            table.number(title, move |event| or_missing(coverage.count(maker, event).map(count)));
    }
    table.build()
}

pub(super) fn json(coverage: &Coverage, maker: Maker) -> Value {
    coverage.events().map(|event| (event.name(), coverage.count(maker, event))).collect()
}
