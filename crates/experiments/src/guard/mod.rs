//! Whether all levels are still at their ratings, and in order.

mod report;
mod result;
mod spec;
mod state;

use std::time::Instant;

use kriegbench_game::Error;
use kriegbench_report::junit::TestCase;
use kriegbench_stats::Verdict;
use kriegbench_tournament::config::{Design, Node, Policy};
use kriegbench_tournament::rounds::rehearsal;
use kriegbench_tournament::rounds::stages::{self, PlayedStage, Round, StopReason};
use kriegbench_tournament::runner::{Pace, Pilot};
use kriegbench_tournament::store::Provenance;
use kriegbench_tournament::{Config, ConfigError, Run, Tables, Tournament};

pub use self::result::{Guard, GuardedLevel, GuardedStep};
use self::spec::{GuardSpec, TABLE};
use self::state::GuardState;
use crate::experiment::{Control, Experiment, Forecast, Status, Update};
use crate::explain::{self, Subject};
use crate::forfeits;
use crate::table::{self, TableSpec};

/// A default limit is this many times the forecast, rounded up to a multiple of `LIMIT_STEP`.
const PATIENCE: u64 = 6;
const LIMIT_STEP: u64 = 500;
/// The failed levels whose play is explained.
const MAX_EXPLAINED: usize = 3;

impl Experiment for Guard {
    const NAME: &'static str = "guard";
    const COMMAND: &'static str = "guard";
    const TABLE: Option<TableSpec> = Some(TABLE);
    const IS_TEST: bool = true;

    fn configure(root: &Node, config: &mut Config) -> Result<(), ConfigError> {
        let spec = GuardSpec::read(&root.table(TABLE.name), config)?;
        let checked = spec.to_json(config);
        config.experiment.set_table(TABLE.name, &checked);
        if root.get("pairs").is_none() {
            config.pairs = (PATIENCE * GuardState::new(config, &spec, &[]).pairs_to_go())
                .next_multiple_of(LIMIT_STEP);
        }
        let names: Vec<String> =
            spec.engines.iter().map(|&engine| config.engines[engine].name.clone()).collect();
        config.keep_engines(&names[0], &names.iter().map(String::as_str).collect::<Vec<_>>());
        config.design = Design::Stages(Vec::new());
        config.experiment.policy = Policy {
            forbids_faults: true,
            continues_tournaments: false,
            needs_same_build: true,
            ends_by_sprt: false,
        };
        table::single_variant(Self::COMMAND, TABLE, root, config).map(drop)
    }

    fn forecast(
        config: &Config,
        stored: Option<&Run>,
        _pace: Option<&Pace>,
    ) -> Result<Forecast, Error> {
        let (spec, played) = (GuardSpec::of(config)?, stages::played_in(stored)?);
        let state = GuardState::new(config, &spec, &played);
        let pairs = state.pairs_to_go();
        let games = 2 * pairs.min(config.pairs.saturating_sub(stages::pairs_of(&played)));
        Ok(Forecast { games: Some(games), words: Some(report::forecast(&state.result(), pairs)) })
    }

    fn pace(config: &Config, _stored: Option<&Run>, pilot: &mut Pilot<'_>) -> Result<Pace, Error> {
        let spec = GuardSpec::of(config)?;
        let planner = &|config: &Config, played: &[PlayedStage]| {
            Ok(GuardState::new(config, &spec, played).next_round())
        };
        rehearsal::pace(config, planner, &[1.0], pilot)
    }

    fn play(tournament: &mut Tournament, control: Control<'_>) -> Result<(Tables, Self), Error> {
        let spec = GuardSpec::of(tournament.run().config())?;
        let next_round = |config: &Config, played: &[PlayedStage]| {
            let state = GuardState::new(config, &spec, played);
            Ok(Round { stages: state.next_round(), note: report::progress(&state.result()) })
        };
        let watch =
            |done, note: &str| (control.watch)(Update::OpenEnded { done, to_go: None, note });
        let (tables, played) = stages::play(tournament, control.options, next_round, watch)?;
        conclude(tournament.run(), tables, &played, control.deadline)
    }

    fn read(run: &Run) -> Result<(Tables, Self), Error> {
        let (tables, played) = stages::of_stored(run)?;
        conclude(run, tables, &played, None)
    }

    fn set_error(&mut self, error: String) {
        self.verdict = Verdict::Undecided;
        self.error = Some(error);
    }

    fn set_out_of_time(&mut self) {
        // A guard that has played nothing is no reason to wave its levels through.
        if self.pairs > 0 {
            self.stop_reason = StopReason::Time;
        }
    }

    fn status(&self, fallback: Option<Verdict>) -> Status {
        match &self.error {
            Some(error) => Status::Broken(error.clone()),
            None if self.stop_reason == StopReason::Unfinished => Status::Unfinished,
            None => Status::Finished(self.verdict_or(self.verdict, fallback)),
        }
    }

    fn test_cases(&self, _run: &Run, fallback: Option<Verdict>) -> Vec<TestCase> {
        report::test_cases(self, fallback)
    }

    fn compared_engines(run: &Run) -> Result<Option<[usize; 2]>, Error> {
        Ok(read_if_guard(run)?.and_then(|guard| failed_pairings(run, &guard).next()))
    }
}

/// Where `run` stands, if it is a guard.
pub(crate) fn read_if_guard(run: &Run) -> Result<Option<Guard>, Error> {
    if run.config().experiment.name != Guard::NAME {
        return Ok(None);
    }
    result(run, &stages::of_stored(run)?.1).map(Some)
}

fn result(run: &Run, played: &[PlayedStage]) -> Result<Guard, Error> {
    let config = run.config();
    let spec = GuardSpec::of(config)?;
    let mut guard = GuardState::new(config, &spec, played).final_result();
    let files = |name| run.manifest.programs.get(name).map(Provenance::identity);
    guard.anchor_shares_files = files(&guard.anchor).is_some()
        && guard.levels.iter().any(|level| files(&level.name) == files(&guard.anchor));

    let (forfeits, games) = (run.journal.forfeits.len() as u64, run.journal.results.games());
    if let Some(error) = forfeits::excess(run, forfeits, games, run.journal.schedule.games())? {
        guard.set_error(error);
    }
    Ok(guard)
}

fn conclude(
    run: &Run,
    mut tables: Tables,
    played: &[PlayedStage],
    deadline: Option<Instant>,
) -> Result<(Tables, Guard), Error> {
    let mut guard = result(run, played)?;
    if guard.stop_reason == StopReason::Budget {
        guard.pairs_to_go =
            GuardState::new(run.config(), &GuardSpec::of(run.config())?, played).pairs_to_go();
    }
    tables.variants[0].take_leads(|engines| guard.lead(engines));
    let variant = run.config().variants[0];
    let explain = |[engine, against]: [usize; 2]| {
        let subject = Subject { engine, against: Some(against), variant, end: None };
        explain::explain(run, subject, deadline).ok()
    };
    guard.explanations =
        failed_pairings(run, &guard).take(MAX_EXPLAINED).filter_map(explain).collect();
    Ok((tables, guard))
}

/// Each failed level with its commonest opponent, the furthest from its target first.
fn failed_pairings<'a>(run: &'a Run, guard: &'a Guard) -> impl Iterator<Item = [usize; 2]> + 'a {
    let miss = |level: &GuardedLevel| level.distance().abs();
    let mut failed: Vec<_> =
        guard.levels.iter().filter(|each| each.verdict == Verdict::Fail).collect();
    failed.sort_by(|a, b| miss(b).total_cmp(&miss(a)));
    failed.into_iter().filter_map(|level| {
        let engine = run.config().engine_index(&level.name)?;
        Some([engine, stages::usual_opponent(run, engine)?])
    })
}
