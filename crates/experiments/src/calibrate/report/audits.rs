//! The audits of a calibration's levels.

use kriegbench_board::Color;
use kriegbench_report::document::Table;
use kriegbench_report::numbers::{self, elo_with_interval};

use crate::calibrate::result::{Calibration, LevelAudit};

pub(super) fn table(calibration: &Calibration) -> Option<Table<'_>> {
    if calibration.audits.is_empty() {
        return None;
    }
    let best = |level: &LevelAudit, side| {
        numbers::or_missing(
            level.audit.best_line(Some(side)).map(|line| numbers::score(line.score)),
        )
    };
    let table = Table::of(&calibration.audits)
        .name("Level", |level| &level.audit.target.name)
        .name("Audit", |level| level.audit.verdict().word())
        .name("Folder", |level| level.folder.display())
        .number("Best White line", move |level| best(level, Color::White))
        .number("Best Black line", move |level| best(level, Color::Black))
        .number("Elo against those lines", |level| elo_with_interval(level.elo));
    Some(table.build())
}

/// Whether the levels are in the order of their targets against the best lines too.
pub(super) fn order(calibration: &Calibration) -> Option<String> {
    let steps = &calibration.raid_steps;
    let name = |level: usize| &calibration.levels[level].engine.name;
    let mut doubts = Vec::new();
    for step in steps.iter().filter(|step| !step.is_shown()) {
        let lead = elo_with_interval(step.lead);
        doubts.push(format!("{} over {} is {lead}", name(step.higher), name(step.lower)));
    }
    let doubts = doubts.join("; ");
    if steps.is_empty() {
        None
    } else if steps.iter().any(|step| step.is_reversed()) {
        Some(format!("Against prepared lines, the levels are in another order: {doubts}."))
    } else if doubts.is_empty() {
        Some("Against prepared lines too, each level does better than the one below it.".to_owned())
    } else {
        Some(format!("Against prepared lines, the order of the levels is not shown: {doubts}."))
    }
}
