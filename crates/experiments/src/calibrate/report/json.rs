//! A calibration as JSON.

use kriegbench_report::json::elo_figures;
use kriegbench_tournament::config::spec;
use serde_json::{Value, json};

use crate::calibrate::result::{CalibratedLevel, Calibration, LevelAudit, LevelStep};

pub(super) fn of(calibration: &Calibration, advice: Vec<String>) -> Value {
    let of_level = |level| of_level(calibration, level);
    let of_step = |step| of_step(calibration, step);
    json!({
        "levels": calibration.levels.iter().map(of_level).collect::<Value>(),
        "pairs": calibration.pairs,
        "precision": calibration.precision,
        "repeated_pairs": calibration.repeated_pairs,
        "order_shown": calibration.steps.iter().all(LevelStep::is_shown),
        "order": calibration.steps.iter().map(of_step).collect::<Value>(),
        "advice": advice,
        "audits": calibration.audits.iter().map(of_audit).collect::<Value>(),
        "order_against_raiders": calibration.raid_steps.iter().map(of_step).collect::<Value>(),
    })
}

fn of_level(calibration: &Calibration, level: &CalibratedLevel) -> Value {
    let [elo, low, high] = elo_figures(level.confirmed);
    let [fitted, fitted_low, fitted_high] = elo_figures(level.fitted);
    json!({
        "name": level.engine.name,
        "status": level.status.words().replace(' ', "_"),
        "target": level.target,
        "setting": calibration.curves[level.curve].setting,
        "value": level.value,
        "spec": spec::write(&level.engine),
        "elo": elo,
        "elo_low": low,
        "elo_high": high,
        "fitted_elo": fitted,
        "fitted_elo_low": fitted_low,
        "fitted_elo_high": fitted_high,
        "same_as": level.same_as.map(|other| &calibration.levels[other].engine.name),
    })
}

fn of_step(calibration: &Calibration, step: &LevelStep) -> Value {
    let [elo, low, high] = elo_figures(step.lead);
    json!({
        "lower": calibration.levels[step.lower].engine.name,
        "higher": calibration.levels[step.higher].engine.name,
        "shown": step.is_shown(),
        "elo": elo,
        "elo_low": low,
        "elo_high": high,
    })
}

fn of_audit(level: &LevelAudit) -> Value {
    let [elo, low, high] = elo_figures(level.elo);
    json!({
        "name": level.audit.target.name,
        "verdict": level.audit.verdict().word(),
        "folder": level.folder.to_string_lossy(),
        "elo": elo,
        "elo_low": low,
        "elo_high": high,
    })
}
