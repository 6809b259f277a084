//! Finding the settings that hit target ratings.
//!
//! 1. Search. All games so far are fitted to one curve, and each level takes the value at which that
//!    crosses its target. A round has the pairs that should make all levels precise, but at most
//!    three times those before it. Few and long rounds keep a cluster busy.
//! 2. Confirmation. The chosen values play on seeds that the search never used, and are rated with no
//!    curve. If one is off and under 70% of the budget is spent, the search goes on.
//! 3. Order. Neighbours whose order is not shown play on, in batches that each double what is known
//!    of their lead. If that is surely under half its target, the search goes on too.

mod audits;
mod family;
mod fit;
mod forecast;
mod levels;
mod order;
mod planner;
mod report;
mod result;
mod spec;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::atomic::AtomicBool;

use kriegbench_game::{EngineConfig, Error};
use kriegbench_stats::Verdict;
use kriegbench_tournament::config::variation;
use kriegbench_tournament::config::{Design, Node};
use kriegbench_tournament::rounds::rehearsal;
use kriegbench_tournament::rounds::stages::{self, PlayedStage, Round, StopReason};
use kriegbench_tournament::runner::{Pace, Pilot};
use kriegbench_tournament::store::Outputs;
use kriegbench_tournament::{Config, ConfigError, Run, Tables, Tournament};

pub use self::audits::AuditPlan;
use self::fit::CalibrationFit;
pub use self::result::Calibration;
use self::result::LevelStatus;
use self::spec::{CalibrationSpec, TABLE};
use crate::experiment::{Control, Experiment, Forecast, Status, Update};
use crate::table::{self, TableSpec};

const DEFAULT_BUDGET: u64 = 25_000;
/// One that is out of budget is played out with so many times its pairs, to learn what it needs.
const ROOM_TO_GO_ON: u64 = 10;

impl Experiment for Calibration {
    const NAME: &'static str = "calibration";
    const COMMAND: &'static str = "calibrate";
    const TABLE: Option<TableSpec> = Some(TABLE);
    const HAS_ALIASES: bool = true;

    fn read_table(root: &Node, config: &mut Config) -> Result<(), ConfigError> {
        let checked = CalibrationSpec::of(config)?.to_json(root.blame(TABLE.name));
        config.experiment.set_table(TABLE.name, &checked);
        Ok(())
    }

    fn configure(root: &Node, config: &mut Config) -> Result<(), ConfigError> {
        let Some(table) = root.get(TABLE.name) else {
            return Err(root.error(
                "a calibration needs a [calibrate] table, with the setting to `vary` and the `levels`",
            ));
        };
        let Some(anchor) = config.anchor.map(|anchor| config.engines[anchor].name.clone()) else {
            let reason = "a calibration needs an `anchor`: the engine that its ratings count from";
            return Err(root.error(reason));
        };
        let spec = CalibrationSpec::of(config)?;
        spec.check_ranges(table)?;
        config.keep_engines(&anchor, &[&spec.engine]);
        config.design = Design::Stages(Vec::new());
        if root.get("pairs").is_none() {
            config.pairs = DEFAULT_BUDGET;
        }
        let variant = table::single_variant(Self::COMMAND, TABLE, root, config)?;
        for family in &spec.families {
            let [low, high] = family.parameter.range;
            let ends = [family.member(low)?, family.member(high)?];
            variation::check_effect(&family.parameter, ends, variant, table)?;
        }
        Ok(())
    }

    fn preflight(config: &Config, folder: &Path, stop: &AtomicBool) -> Result<(), Error> {
        Outputs::of(folder).check(report::FILE)?;
        for family in CalibrationSpec::of(config)?.families {
            for end in family.parameter.range {
                let parameters = family.along.iter().chain([&family.parameter]);
                variation::probe(&family.member(end)?, parameters, &config.variants, stop)?;
            }
        }
        Ok(())
    }

    fn forecast(
        config: &Config,
        stored: Option<&Run>,
        _pace: Option<&Pace>,
    ) -> Result<Forecast, Error> {
        let (spec, played) = (CalibrationSpec::of(config)?, stages::played_in(stored)?);
        let games = 2 * CalibrationFit::new(config, &spec, &played)?.pairs_to_go(config.pairs)?;
        Ok(Forecast { games: Some(games), words: report::forecast(&spec, games) })
    }

    fn pace(config: &Config, _stored: Option<&Run>, pilot: &mut Pilot<'_>) -> Result<Pace, Error> {
        let spec = CalibrationSpec::of(config)?;
        rehearsal::pace(
            config,
            &|config, played| spec.next_round(config, played),
            &[0.0, 0.3, 0.7],
            pilot,
        )
    }

    fn play(tournament: &mut Tournament, control: Control<'_>) -> Result<(Tables, Self), Error> {
        let spec = CalibrationSpec::of(tournament.run().config())?;
        let next_round = |config: &Config, played: &[PlayedStage]| {
            let fit = CalibrationFit::new(config, &spec, played)?;
            let note = report::progress(&fit.result(StopReason::Unfinished));
            Ok(Round { stages: fit.next_round()?, note })
        };
        let watch =
            |done, note: &str| (control.watch)(Update::OpenEnded { done, to_go: None, note });
        let (tables, played) = stages::play(tournament, control.options, next_round, watch)?;
        conclude(tournament.run(), tables, &played)
    }

    fn read(run: &Run) -> Result<(Tables, Self), Error> {
        let (tables, stages) = stages::of_stored(run)?;
        conclude(run, tables, &stages)
    }

    fn status(&self, _fallback: Option<Verdict>) -> Status {
        if self.stop_reason == StopReason::Unfinished {
            return Status::Unfinished;
        }
        let has = |status| self.levels.iter().any(|level| level.status == status);
        Status::Finished(if has(LevelStatus::OutOfReach) {
            Verdict::Fail
        } else if has(LevelStatus::Undecided) {
            Verdict::Undecided
        } else if has(LevelStatus::Duplicate) {
            // Only now is it final: a search that goes on may yet set the levels apart.
            Verdict::Fail
        } else {
            Verdict::Pass
        })
    }

    fn given_engines(config: &Config) -> Vec<&EngineConfig> {
        table::anchor_and(CalibrationSpec::of(config).ok().map(|spec| spec.engine), config)
    }
}

fn conclude(
    run: &Run,
    mut tables: Tables,
    stages: &[PlayedStage],
) -> Result<(Tables, Calibration), Error> {
    let spec = &CalibrationSpec::of(run.config())?;
    let fit = CalibrationFit::new(run.config(), spec, stages)?;
    let mut result = fit.result(fit.stop_reason()?);
    if result.stop_reason == StopReason::Budget {
        result.pairs_to_go = fit.pairs_to_go(DEFAULT_BUDGET.max(ROOM_TO_GO_ON * result.pairs))?;
    }
    result.audits = audits::read(run, &result)?;
    result.raid_steps = audits::steps(&result.audits);
    tables.warnings.extend(audits::warnings(&result));
    Ok((tables, result))
}
