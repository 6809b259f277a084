//! A calibration: how it goes, the levels that it found, and their file.

use kriegbench_tournament::{CalibratedLevel, Calibration, LevelStatus};
use serde_json::{Value as Json, json};

use crate::document::Block;
use crate::figures::{self, count, count_of, rounded};
use crate::sheet::Sheet;

fn status(level: &CalibratedLevel) -> &'static str {
    match level.status {
        LevelStatus::Confirmed => "confirmed",
        LevelStatus::OutOfReach => "out of reach",
        _ => "undecided",
    }
}

pub(crate) fn setting(calibration: &Calibration, level: &CalibratedLevel) -> String {
    format!("{}={}", calibration.curves[level.curve].setting, level.value)
}

/// One line with the best values so far.
pub fn progress(calibration: &Calibration) -> String {
    let levels = calibration.levels.iter().map(|level| {
        let margin = level.confirmed.margin().or(level.fitted.margin());
        format!(
            "{} {}{}",
            level.entrant.name,
            level.value,
            margin.map(|margin| format!(" (±{margin:.0} Elo)")).unwrap_or_default()
        )
    });
    levels.collect::<Vec<_>>().join(", ")
}

/// What came of it, in a sentence and then one for each level that is out of reach.
pub(crate) fn findings(calibration: &Calibration) -> Vec<String> {
    let Calibration { anchor, precision, pairs, budget, levels, .. } = calibration;
    let having = |status| levels.iter().filter(move |level| level.status == status);
    let mut findings = vec![format!(
        "{} of {} confirmed to {precision} Elo, in {} of a budget of {}. Elo is relative to {anchor}.",
        having(LevelStatus::Confirmed).count(),
        count_of(levels.len() as u64, "level"),
        count_of(*pairs, "pair"),
        count(*budget)
    )];
    findings.extend(having(LevelStatus::OutOfReach).map(|level| {
        format!(
            "The target of {}, {:+} Elo, is out of reach: the nearest is {} at {}. Widen the range, or vary another setting.",
            level.entrant.name, level.target, setting(calibration, level), figures::elo_inline(level.fitted)
        )
    }));
    findings.extend(having(LevelStatus::Undecided).next().map(|_| {
        "For the undecided levels, run the same command with a higher --pairs.".to_owned()
    }));
    findings
}

pub(crate) fn sheet(calibration: &Calibration) -> Sheet {
    let rows = calibration.levels.iter().map(|level| {
        vec![
            level.entrant.name.clone(),
            setting(calibration, level),
            status(level).to_owned(),
            format!("{:+}", level.target),
            figures::elo_inline(level.fitted),
            figures::elo_inline(level.confirmed),
        ]
    });
    Sheet::new(
        &["Level", "Setting", "Status", "Target", "Elo by the curve", "Elo on fresh seeds"],
        3,
        rows,
    )
}

pub(crate) fn blocks(calibration: &Calibration) -> impl Iterator<Item = Block> {
    [Block::Table(sheet(calibration))]
        .into_iter()
        .chain(findings(calibration).into_iter().map(Block::Paragraph))
}

/// `levels.toml`. A level that is out of reach is left out, so that nobody ships it unawares.
pub(crate) fn levels_file(calibration: &Calibration) -> String {
    let level = |level: &CalibratedLevel| {
        let (source, elo) = if level.confirmed.value.is_some() {
            ("measured", level.confirmed)
        } else {
            ("by the curve", level.fitted)
        };
        let remark = format!(
            "# {}: {}. Target {:+}, {source} {}.",
            level.entrant.name,
            status(level),
            level.target,
            figures::elo_inline(elo)
        );
        format!(
            "\n{remark}\n{}",
            if level.status == LevelStatus::OutOfReach {
                String::new()
            } else {
                level.entrant.to_toml()
            }
        )
    };
    let levels: String = calibration.levels.iter().map(level).collect();
    format!(
        "# Written by `kriegbench calibrate`, for a config's `include`. Elo is relative to {}.\n{levels}",
        calibration.anchor
    )
}

pub(crate) fn json(calibration: &Calibration) -> Json {
    let level = |level: &CalibratedLevel| {
        json!({
            "name": level.entrant.name,
            "status": status(level).replace(' ', "_"),
            "target": level.target,
            "setting": calibration.curves[level.curve].setting,
            "value": level.value,
            "spec": level.entrant.spec(),
            "elo": rounded(level.confirmed.value, 3),
            "elo_low": rounded(level.confirmed.low, 3),
            "elo_high": rounded(level.confirmed.high, 3),
            "fitted_elo": rounded(level.fitted.value, 3),
            "fitted_elo_low": rounded(level.fitted.low, 3),
            "fitted_elo_high": rounded(level.fitted.high, 3),
        })
    };
    json!({ "levels": calibration.levels.iter().map(level).collect::<Json>(), "pairs": calibration.pairs, "precision": calibration.precision })
}
