//! Finding the settings that hit target ratings. `docs/calibration.md` tells how.

mod audits;
mod family;
mod fit;
mod order;
mod parameter;
mod planner;
mod result;
mod spec;
mod stages;

use std::sync::atomic::{AtomicBool, Ordering};

pub use self::audits::{AuditPlan, LevelAudit};
use self::fit::CalibrationFit;
pub use self::order::LevelStep;
use self::planner::Plan;
pub use self::result::{CalibratedLevel, Calibration, FittedCurve, Halt, LevelStatus};
use self::spec::{CalibrationSpec, TABLE};
use self::stages::StageCounts;
use super::{Experiment, TableSpec, Tables, load};
use crate::analysis::{Caveat, PairStream, Summary};
use crate::config::{Config, Format, Node, engine};
use crate::error::{ConfigError, Error};
use crate::game::Entrant;
use crate::runner::{PlayOptions, Tournament};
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
        config.keep_engines(&anchor, &spec.engine);
        config.format = Format::Stages(Vec::new());
        if root.get("pairs").is_none() {
            config.pairs = DEFAULT_BUDGET;
        }
        let variant = load::single_variant(self, root, config)?;
        for family in &spec.families {
            let [low, high] = family.parameter.range;
            let low = engine::play_signature(&family.member(low)?, variant);
            if low.is_some() && low == engine::play_signature(&family.member(high)?, variant) {
                let key = &family.parameter.key;
                let reason = format!("`{key}` has no effect in {variant}");
                return Err(table.error(format!("{reason}, so it cannot be varied there")));
            }
        }
        Ok(())
    }

    fn conclude(&self, run: &Run) -> Result<Tables, Error> {
        let config = run.config();
        let (summary, counts) = PairStream::of_stored(run, StageCounts::new(config))?.finish(run);
        let spec = CalibrationSpec::of(config)?;
        let fit = CalibrationFit::new(config, &spec, &counts.stages)?;
        tables(run, summary, &spec, fit.result(fit.halt()?))
    }

    fn caveats(&self, config: &Config) -> Vec<Caveat> {
        let spec = CalibrationSpec::of(config).ok();
        spec.as_ref().and_then(order::caveat_of_spacing).into_iter().collect()
    }

    fn given_engines<'a>(&self, config: &'a Config) -> Vec<&'a Entrant> {
        let base = CalibrationSpec::of(config).ok();
        let base = base.and_then(|spec| config.engine_index(&spec.engine));
        let given = (0..config.engines.len()).filter(|&i| [config.anchor, base].contains(&Some(i)));
        given.map(|index| &config.engines[index]).collect()
    }
}

fn tables(
    run: &Run,
    mut summary: Summary,
    spec: &CalibrationSpec,
    mut result: Calibration,
) -> Result<Tables, Error> {
    result.audits = audits::read(run, &result)?;
    result.raid_steps = audits::steps(&result.audits);
    summary.caveats.extend(order::caveat_of_spacing(spec));
    summary.caveats.extend(audits::caveats(&result));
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
    let mut pairs = PairStream::new(run, StageCounts::new(&first_config));
    let mut options = PlayOptions::new(threads, stop);
    let mut standing: Option<Calibration> = None;
    loop {
        tournament.play_pairs(&options, &mut pairs, |progress, counts| {
            // Only a calibration that resumes in the middle of a stage has none yet.
            if standing.is_none() {
                let fit = CalibrationFit::new(&first_config, &spec, &counts.stages);
                standing = fit.ok().map(|fit| fit.result(Halt::Unfinished));
            }
            if let Some(standing) = &standing {
                watch(progress.stored, standing);
            }
        })?;
        // From here on, the stream has had all the games that are stored.
        options.earlier_from = u64::MAX;

        let fit = CalibrationFit::new(tournament.run().config(), &spec, &pairs.rule.stages)?;
        let is_stopped = stop.load(Ordering::Relaxed);
        let plan = if is_stopped { Plan::Halt(fit.halt()?) } else { fit.plan()? };
        let next = match plan {
            Plan::Play(next) => *next,
            Plan::Halt(halt) => {
                let result = fit.result(halt);
                let (summary, _) = pairs.finish(tournament.run());
                return tables(tournament.run(), summary, &spec, result);
            }
        };
        standing = Some(fit.result(Halt::Unfinished));
        pairs.rule.begin(tournament.add_stage(next.engines, next.pairs, next.confirms, stop)?);
    }
}
