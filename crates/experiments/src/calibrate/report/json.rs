//! A calibration as JSON.

use std::borrow::Cow;

use kriegbench_report::json::{self, EloJson, round_elo};
use kriegbench_tournament::config::spec;
use serde::Serialize;

use crate::calibrate::result::{CalibratedLevel, Calibration, LevelAudit, LevelStep};

pub(super) fn of(calibration: &Calibration, advice: Vec<String>) -> serde_json::Value {
    let steps =
        |steps: &[LevelStep]| steps.iter().map(|it| StepJson::new(calibration, it)).collect();
    json::to_value(&CalibrationJson {
        levels: calibration.levels.iter().map(|level| LevelJson::new(calibration, level)).collect(),
        pairs: calibration.pairs,
        precision: calibration.precision,
        repeated_pairs: calibration.repeated_pairs,
        order_shown: calibration.steps.iter().all(LevelStep::is_shown),
        order: steps(&calibration.steps),
        advice,
        audits: calibration.audits.iter().map(AuditJson::new).collect(),
        order_against_raiders: steps(&calibration.raid_steps),
    })
}

#[derive(Serialize)]
struct CalibrationJson<'a> {
    levels: Vec<LevelJson<'a>>,
    pairs: u64,
    precision: f64,
    repeated_pairs: u64,
    order_shown: bool,
    order: Vec<StepJson<'a>>,
    advice: Vec<String>,
    audits: Vec<AuditJson<'a>>,
    order_against_raiders: Vec<StepJson<'a>>,
}

#[derive(Serialize)]
struct StepJson<'a> {
    lower: &'a str,
    higher: &'a str,
    shown: bool,
    #[serde(flatten)]
    elo: EloJson,
}

impl<'a> StepJson<'a> {
    fn new(calibration: &'a Calibration, step: &LevelStep) -> Self {
        Self {
            lower: &calibration.levels[step.lower].engine.name,
            higher: &calibration.levels[step.higher].engine.name,
            shown: step.is_shown(),
            elo: step.lead.into(),
        }
    }
}

#[derive(Serialize)]
struct LevelJson<'a> {
    name: &'a str,
    status: String,
    target: f64,
    setting: &'a str,
    value: f64,
    spec: String,
    #[serde(flatten)]
    elo: EloJson,
    fitted_elo: Option<f64>,
    fitted_elo_low: Option<f64>,
    fitted_elo_high: Option<f64>,
    same_as: Option<&'a str>,
}

impl<'a> LevelJson<'a> {
    fn new(calibration: &'a Calibration, level: &'a CalibratedLevel) -> Self {
        Self {
            name: &level.engine.name,
            status: level.status.words().replace(' ', "_"),
            target: level.target,
            setting: &calibration.curves[level.curve].setting,
            value: level.value,
            spec: spec::write(&level.engine),
            elo: level.confirmed.into(),
            fitted_elo: level.fitted.value.map(round_elo),
            fitted_elo_low: level.fitted.low.map(round_elo),
            fitted_elo_high: level.fitted.high.map(round_elo),
            same_as: level.same_as.map(|other| calibration.levels[other].engine.name.as_str()),
        }
    }
}

#[derive(Serialize)]
struct AuditJson<'a> {
    name: &'a str,
    verdict: &'a str,
    folder: Cow<'a, str>,
    #[serde(flatten)]
    elo: EloJson,
}

impl<'a> AuditJson<'a> {
    fn new(level: &'a LevelAudit) -> Self {
        Self {
            name: &level.audit.target.name,
            verdict: level.audit.verdict().word(),
            folder: level.folder.to_string_lossy(),
            elo: level.elo.into(),
        }
    }
}
