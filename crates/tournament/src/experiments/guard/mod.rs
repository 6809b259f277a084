//! Whether all levels are still at their ratings, and in order. `docs/guarding.md` tells how.

mod result;
mod spec;

use std::cell::RefCell;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use kriegbench_stats::Verdict;

use self::result::Standing;
pub use self::result::{Guard, GuardedLevel, GuardedStep};
use self::spec::{GuardSpec, TABLE};
use super::stages::{self, PlayedStage};
use super::{Experiment, TableSpec, Tables, explain, load};
use crate::analysis::Summary;
use crate::analysis::explanation::{self, Subject};
use crate::config::{Config, Format, Node, Override, Policy};
use crate::error::{ConfigError, Error};
use crate::runner::Tournament;
use crate::store::{Provenance, Run};

const NAME: &str = "guard";
/// A default limit is this many times the forecast, rounded up to a multiple of `LIMIT_STEP`.
const PATIENCE: u64 = 6;
const LIMIT_STEP: u64 = 500;
/// No forecast looks further than so many pairs.
const MAX_FORECAST: u64 = 10_000_000;
/// The failed levels whose play is explained.
const MAX_EXPLAINED: usize = 3;

pub(crate) struct GuardExperiment;

impl Experiment for GuardExperiment {
    fn name(&self) -> &'static str {
        NAME
    }

    fn command(&self) -> &'static str {
        "guard"
    }

    fn table(&self) -> Option<TableSpec> {
        Some(TABLE)
    }

    /// The levels may not exist until another command has run on the same file.
    fn check_table(&self, root: &Node, _config: &mut Config) -> Result<(), ConfigError> {
        root.blame(TABLE.name).expect_keys(TABLE.keys).map(drop)
    }

    fn plan(&self, root: &Node, config: &mut Config) -> Result<(), ConfigError> {
        let absent = Node::empty_table(TABLE.name, &root.origin);
        let spec = GuardSpec::read(root.get(TABLE.name).unwrap_or(&absent), config)?;
        let checked = spec.to_json(config);
        config.experiment.set_table(TABLE.name, &checked);
        if root.get("pairs").is_none() {
            config.pairs =
                (PATIENCE * spec.test.forecast(MAX_FORECAST)).next_multiple_of(LIMIT_STEP);
        }
        let names: Vec<String> =
            spec.engines.iter().map(|&engine| config.engines[engine].name.clone()).collect();
        config.keep_engines(&names[0], &names.iter().map(String::as_str).collect::<Vec<_>>());
        config.format = Format::Stages(Vec::new());
        config.experiment.policy = Policy {
            forbids_faults: true,
            continues_tournaments: false,
            needs_same_build: true,
            ends_by_sprt: false,
            starts_again: true,
        };
        load::single_variant(self, root, config).map(drop)
    }

    fn conclude(&self, run: &Run) -> Result<Tables, Error> {
        let (summary, played) = stages::of_stored(run)?;
        tables(run, summary, &played)
    }

    fn compared_engines(&self, run: &Run) -> Result<Option<[usize; 2]>, Error> {
        Ok(standing(run)?.and_then(|guard| failed_pairings(run, &guard).next()))
    }
}

/// Reads the config of a guard.
///
/// # Errors
/// If it is wrong.
pub fn config(path: &Path, overrides: &[Override]) -> Result<Config, ConfigError> {
    load::load(&GuardExperiment, path, overrides)
}

/// The guard of `config` before any game, and the mean number of its pairs if no level has changed.
///
/// # Errors
/// If `config` is not that of a guard.
pub fn forecast(config: &Config) -> Result<(Guard, u64), ConfigError> {
    let spec = GuardSpec::of(config)?;
    Ok((Standing::new(config, &spec, &[]).result(), spec.test.forecast(MAX_FORECAST)))
}

/// Plays until every level is decided, the limit is reached or `stop` is set. `watch` gets the number
/// of stored games, and the standing after the last whole round.
///
/// # Errors
/// As [`Tournament::play`].
pub fn play(
    tournament: &mut Tournament,
    threads: usize,
    stop: &AtomicBool,
    mut watch: impl FnMut(u64, &Guard),
) -> Result<Tables, Error> {
    let config = tournament.run().config();
    let spec = GuardSpec::of(config)?;
    let latest = RefCell::new(Standing::new(config, &spec, &[]).result());
    let plan = |config: &Config, played: &[PlayedStage]| {
        let standing = Standing::new(config, &spec, played);
        latest.replace(standing.result());
        Ok(standing.next_round())
    };
    let (summary, played) =
        stages::play(tournament, threads, stop, plan, |games, _| watch(games, &latest.borrow()))?;
    tables(tournament.run(), summary, &played)
}

/// Where `run` stands, if it is a guard.
pub(super) fn standing(run: &Run) -> Result<Option<Guard>, Error> {
    if run.config().experiment.name != NAME {
        return Ok(None);
    }
    result(run, &stages::of_stored(run)?.1).map(Some)
}

fn result(run: &Run, played: &[PlayedStage]) -> Result<Guard, Error> {
    let config = run.config();
    let spec = GuardSpec::of(config)?;
    let mut guard = Standing::new(config, &spec, played).final_result();
    let files = |name| run.manifest.programs.get(name).map(Provenance::identity);
    guard.anchor_shares_files = files(&guard.anchor).is_some()
        && guard.levels.iter().any(|level| files(&level.name) == files(&guard.anchor));

    let faults = run.journal.forfeits.len() as u64;
    let games = run.journal.results.games();
    if faults as f64 > config.max_fault_share() * games as f64 {
        let error =
            Error::TooManyFaults { faults, games, folder: run.faults_folder(), latest: None };
        guard.error = Some(error.to_string());
        guard.verdict = Verdict::Undecided;
    }
    Ok(guard)
}

fn tables(run: &Run, mut summary: Summary, played: &[PlayedStage]) -> Result<Tables, Error> {
    let mut guard = result(run, played)?;
    summary.variants[0].take_leads(|engines| guard.lead(engines));
    let variant = run.config().variants[0];
    let explain = |[engine, against]: [usize; 2]| {
        let subject = Subject { engine, against: Some(against), variant, end: u64::MAX };
        explanation::explain(run, subject).ok()
    };
    guard.explanations =
        failed_pairings(run, &guard).take(MAX_EXPLAINED).filter_map(explain).collect();
    Ok(Tables::new(summary, guard))
}

/// Each failed level with its commonest opponent, the furthest from its target first.
fn failed_pairings<'a>(run: &'a Run, guard: &'a Guard) -> impl Iterator<Item = [usize; 2]> + 'a {
    let miss = |level: &GuardedLevel| level.distance().abs();
    let mut failed: Vec<_> =
        guard.levels.iter().filter(|each| each.verdict == Verdict::Fail).collect();
    failed.sort_by(|a, b| miss(b).total_cmp(&miss(a)));
    failed.into_iter().filter_map(|level| {
        let engine = run.config().engine_index(&level.name)?;
        Some([engine, explain::usual_opponent(run, engine)?])
    })
}
