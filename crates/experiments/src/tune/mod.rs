//! Finding the best values of several settings.
//!
//! 1. Search. Variations of the engine play each other, in about 16 rounds. The best settings are
//!    charged for the fit's doubt about them, so they do not jump to a corner that few games have
//!    seen.
//! 2. Confirmation. The last 15% of the budget goes to the best settings against the starting ones,
//!    on seeds that the search never used.

mod report;
mod result;
mod search;
mod spec;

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
use serde_json::Map;

pub use self::result::{TunedSetting, Tuning};
use self::search::Search;
use self::spec::{TABLE, TuningSpec};
use crate::experiment::{Control, Experiment, Status, Update};
use crate::table::{self, TableSpec};

const DEFAULT_BUDGET: u64 = 4000;
/// With fewer pairs there is no search to speak of.
const LEAST_BUDGET: u64 = 20;

impl Experiment for Tuning {
    const NAME: &'static str = "tuning";
    const COMMAND: &'static str = "tune";
    const TABLE: Option<TableSpec> = Some(TABLE);

    fn configure(root: &Node, config: &mut Config) -> Result<(), ConfigError> {
        let Some(table) = root.get(TABLE.name) else {
            return Err(root.error("a tuning needs a [tune] table, with the settings to `vary`"));
        };
        let spec = TuningSpec::of(config)?;
        config.experiment.set_table(TABLE.name, &spec.to_json(table));
        let anchor = config.anchor.filter(|_| table.get("min_elo").is_some());
        let anchor = anchor.map_or(&spec.base, |anchor| &config.engines[anchor]).name.clone();
        config.keep_engines(&anchor, &[&spec.base.name]);
        config.design = Design::Stages(Vec::new());
        config.measures.timing = true;
        match root.get("pairs") {
            None => config.pairs = DEFAULT_BUDGET,
            Some(pairs) if config.pairs < LEAST_BUDGET => {
                return Err(pairs.must_be(&format!("at least {LEAST_BUDGET} for a tuning")));
            }
            Some(_) => {}
        }
        let variant = table::single_variant(Self::COMMAND, TABLE, root, config)?;
        for parameter in &spec.parameters {
            let at =
                |end| variation::of(&spec.base, &Map::new(), [(parameter, end)], &table.origin);
            let [low, high] = parameter.range.map(at);
            variation::check_effect(parameter, [low?, high?], variant, table.blame("vary"))?;
        }
        Ok(())
    }

    fn preflight(config: &Config, folder: &Path, stop: &AtomicBool) -> Result<(), Error> {
        Outputs::of(folder).check(report::FILE)?;
        let spec = TuningSpec::of(config)?;
        for end in [0.0, 1.0] {
            let engine = spec.engine_at(&vec![end; spec.parameters.len()])?;
            variation::probe(&engine, &spec.parameters, &config.variants, stop)?;
        }
        Ok(())
    }

    fn pace(config: &Config, _stored: Option<&Run>, pilot: &mut Pilot<'_>) -> Result<Pace, Error> {
        let spec = TuningSpec::of(config)?;
        let planner = &|config: &Config, played: &[PlayedStage]| {
            Ok(Search::new(config, &spec, played)?.next_round()?)
        };
        rehearsal::pace(config, planner, &[0.1, 0.3, 0.6], pilot)
    }

    fn play(tournament: &mut Tournament, control: Control<'_>) -> Result<(Tables, Self), Error> {
        let spec = TuningSpec::of(tournament.run().config())?;
        let total = 2 * tournament.run().config().pairs;
        let next_round = |config: &Config, played: &[PlayedStage]| {
            let search = Search::new(config, &spec, played)?;
            // An engine's name tells its settings.
            Ok(Round { stages: search.next_round()?, note: search.best.name.clone() })
        };
        let watch = |done, score: &str| (control.watch)(Update::Games { done, total, score });
        let (tables, played) = stages::play(tournament, control.options, next_round, watch)?;
        conclude(tournament.run(), tables, &played)
    }

    fn read(run: &Run) -> Result<(Tables, Self), Error> {
        let (tables, played) = stages::of_stored(run)?;
        conclude(run, tables, &played)
    }

    fn status(&self, _fallback: Option<Verdict>) -> Status {
        match self.stop_reason {
            StopReason::Done if self.misses_goal => Status::Finished(Verdict::Fail),
            StopReason::Done => Status::Finished(Verdict::Pass),
            StopReason::Repeats | StopReason::Budget => Status::Finished(Verdict::Undecided),
            StopReason::Unfinished | StopReason::Time => Status::Unfinished,
        }
    }

    fn compared_engines(run: &Run) -> Result<Option<[usize; 2]>, Error> {
        // The best settings came later than the starting ones, which a confirmation meets first.
        let stages = run.config().design.stages();
        let confirmation = stages.rsplit(|stage| !stage.confirms).next().unwrap_or_default();
        Ok(confirmation.first().map(|stage| [stage.pairing[1], stage.pairing[0]]))
    }

    fn given_engines(config: &Config) -> Vec<&EngineConfig> {
        table::anchor_and(TuningSpec::of(config).ok().map(|spec| spec.base.name), config)
    }
}

fn conclude(run: &Run, tables: Tables, played: &[PlayedStage]) -> Result<(Tables, Tuning), Error> {
    let spec = TuningSpec::of(run.config())?;
    Ok((tables, Search::new(run.config(), &spec, played)?.result()))
}
