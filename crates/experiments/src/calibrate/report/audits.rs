//! The audits of a calibration's levels.

use kriegbench_board::Color;
use kriegbench_report::document::Table;
use kriegbench_report::numbers::{self, elo_with_interval};

use crate::calibrate::result::{Calibration, LevelAudit};

pub(super) fn table(calibration: &Calibration) -> Option<Table<'_>> {
    if calibration.audits.is_empty() {
        return None;
    }
    let names = ["Level", "Audit", "Folder"];
    let numbers = ["Best White line", "Best Black line", "Elo above its raider"];
    Some(Table::new(&names, &numbers, &calibration.audits, |each: &LevelAudit, row| {
        row.push(&each.audit.target.name);
        row.push(each.audit.verdict().word());
        row.push_display(each.folder.display());
        for side in Color::ALL {
            let line = each.audit.best_line(Some(side));
            row.push(&numbers::or_missing(line.map(|line| numbers::score(line.score))));
        }
        row.push(&elo_with_interval(each.elo));
    }))
}

/// Whether the levels are in the order of their targets against their raiders too.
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
        Some(format!("Against a raider, the levels are in another order: {doubts}."))
    } else if doubts.is_empty() {
        Some("Against a raider too, each level does better than the one below it.".to_owned())
    } else {
        Some(format!("Against a raider, the order of the levels is not shown: {doubts}."))
    }
}
