//! Finding the settings that hit target ratings. `docs/calibration.md` tells how.

mod audits;
mod family;
mod fit;
mod order;
mod planner;
mod result;
mod spec;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::sync::atomic::AtomicBool;

pub use self::audits::{AuditPlan, LevelAudit};
use self::fit::CalibrationFit;
pub use self::order::LevelStep;
use self::planner::Plan;
pub use self::result::{CalibratedLevel, Calibration, FittedCurve, LevelStatus};
use self::spec::{CalibrationSpec, TABLE};
pub use super::StopReason;
use super::{Experiment, TableSpec, Tables, load, stages, variation};
use crate::analysis::Summary;
use crate::config::{Config, Format, Node};
use crate::error::{ConfigError, Error};
use crate::game::EngineConfig;
use crate::runner::Tournament;
use crate::store::Run;

/// How a `levels.toml` begins. A config that includes the file knows it by this.
pub const LEVELS_HEADER: &str = crate::config::LEVELS_HEADER;

const NAME: &str = "calibration";
const DEFAULT_BUDGET: u64 = 25_000;

pub(crate) struct CalibrationExperiment;

impl Experiment for CalibrationExperiment {
    fn name(&self) -> &'static str {
        NAME
    }

    fn command(&self) -> &'static str {
        "calibrate"
    }

    fn table(&self) -> Option<TableSpec> {
        Some(TABLE)
    }

    fn check_table(&self, root: &Node, config: &mut Config) -> Result<(), ConfigError> {
        let checked = CalibrationSpec::of(config)?.to_json(root.blame(TABLE.name));
        config.experiment.set_table(TABLE.name, &checked);
        Ok(())
    }

    fn plan(&self, root: &Node, config: &mut Config) -> Result<(), ConfigError> {
        let Some(table) = root.get(TABLE.name) else {
            return Err(root.error("a calibration needs a [calibrate] table"));
        };
        let Some(anchor) = config.anchor.map(|anchor| config.engines[anchor].name.clone()) else {
            let reason = "a calibration needs an `anchor`: the engine that its ratings count from";
            return Err(root.error(reason));
        };
        let spec = CalibrationSpec::of(config)?;
        config.keep_engines(&anchor, &[&spec.engine]);
        config.format = Format::Stages(Vec::new());
        if root.get("pairs").is_none() {
            config.pairs = DEFAULT_BUDGET;
        }
        let variant = load::single_variant(self, root, config)?;
        for family in &spec.families {
            let [low, high] = family.parameter.range;
            let ends = [family.member(low)?, family.member(high)?];
            variation::check_effect(&family.parameter, ends, variant, table)?;
        }
        Ok(())
    }

    fn conclude(&self, run: &Run) -> Result<Tables, Error> {
        let (summary, stages) = stages::of_stored(run)?;
        tables(run, summary, &stages)
    }

    fn given_engines<'a>(&self, config: &'a Config) -> Vec<&'a EngineConfig> {
        load::anchor_and(CalibrationSpec::of(config).ok().map(|spec| spec.engine), config)
    }
}

fn tables(
    run: &Run,
    mut summary: Summary,
    stages: &[stages::PlayedStage],
) -> Result<Tables, Error> {
    let spec = &CalibrationSpec::of(run.config())?;
    let fit = CalibrationFit::new(run.config(), spec, stages)?;
    let mut result = fit.result(fit.stop_reason()?);
    result.audits = audits::read(run, &result)?;
    result.raid_steps = audits::steps(&result.audits);
    summary.warnings.extend(audits::warnings(&result));
    Ok(Tables::new(summary, result))
}

/// Plays as [`Tournament::calibrate`] does, and gives the tables.
///
/// # Errors
/// As that does.
pub fn play(
    tournament: &mut Tournament,
    threads: usize,
    stop: &AtomicBool,
    mut watch: impl FnMut(u64, &Calibration),
) -> Result<Tables, Error> {
    let run = tournament.run();
    if run.config().experiment.name != NAME {
        return super::of(run.config()).conclude(run);
    }
    let first_config = run.config().clone();
    let spec = CalibrationSpec::of(&first_config)?;
    let standing: RefCell<Option<Calibration>> = RefCell::new(None);
    let plan = |config: &Config, played: &[_]| {
        let fit = CalibrationFit::new(config, &spec, played)?;
        standing.replace(Some(fit.result(StopReason::Unfinished)));
        Ok(match fit.plan()? {
            Plan::Play(next) => vec![*next],
            Plan::StopReason(_) => Vec::new(),
        })
    };
    let (summary, played) = stages::play(tournament, threads, stop, plan, |games, played| {
        let mut standing = standing.borrow_mut();
        // Only a calibration that resumes in the middle of a stage has none yet.
        if standing.is_none() {
            let fit = CalibrationFit::new(&first_config, &spec, played);
            *standing = fit.ok().map(|fit| fit.result(StopReason::Unfinished));
        }
        if let Some(standing) = &*standing {
            watch(games, standing);
        }
    })?;
    tables(tournament.run(), summary, &played)
}
