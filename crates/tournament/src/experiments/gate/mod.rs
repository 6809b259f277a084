//! A sequential test of a candidate against a baseline. `docs/gating.md` tells how it is used.

mod rule;
mod spec;

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

pub use self::rule::Gate;
pub(super) use self::spec::read_model;
use self::spec::{SprtSpec, TABLE};
use super::{Experiment, TableSpec, Tables, load};
use crate::analysis::{AllPairs, PairStream};
use crate::config::{Config, Format, Node, Override, Policy};
use crate::error::{ConfigError, Error};
use crate::runner::{PlayOptions, Tournament};
use crate::store::{self, Harness, Manifest, Run, folder};

const NAME: &str = "gate";

pub(crate) struct GateExperiment;

impl Experiment for GateExperiment {
    fn name(&self) -> &'static str {
        NAME
    }

    fn command(&self) -> &'static str {
        "gate"
    }

    fn table(&self) -> Option<TableSpec> {
        Some(TABLE)
    }

    fn check_table(&self, root: &Node, config: &mut Config) -> Result<(), ConfigError> {
        let absent = Node::empty_table(TABLE.name, &root.origin);
        let spec = SprtSpec::read(root.get(TABLE.name).unwrap_or(&absent), config)?;
        // For a tournament too, since its shards may be meant for a gate.
        if root.get("pairs").is_none() {
            config.pairs = spec.enough_pairs();
        }
        let checked = spec.to_json(config);
        config.experiment.set_table(TABLE.name, &checked);
        Ok(())
    }

    fn plan(&self, root: &Node, config: &mut Config) -> Result<(), ConfigError> {
        self.check_table(root, config)?;
        let Gate { candidate, baseline, .. } = Gate::new(&SprtSpec::of(config)?, config);
        config.keep_engines(&baseline, &candidate);
        config.format = Format::RoundRobin;
        become_gate(config);
        load::single_variant(self, root, config)?;
        Ok(())
    }

    fn conclude(&self, run: &Run) -> Result<Tables, Error> {
        let pairs = PairStream::of_stored(run, before_any_game(run)?)?;
        if run.config().engines.len() == 2 {
            let (summary, gate) = pairs.finish(run);
            return Ok(Tables::new(summary, gate));
        }
        // The other engines of a tournament stay in the tables, up to the gate's last pair.
        let gate = pairs.rule;
        let (summary, _) = PairStream::of_stored(run, AllPairs::before(gate.pairs))?.finish(run);
        Ok(Tables::new(summary, gate))
    }
}

fn become_gate(config: &mut Config) {
    NAME.clone_into(&mut config.experiment.name);
    config.experiment.policy = Policy {
        // One forfeit can turn a verdict.
        forbids_faults: true,
        // A sequential test may decide on any run's pairs.
        continues_tournaments: true,
        // The change that is to be tested may be in this very build.
        needs_same_build: true,
    };
}

fn before_any_game(run: &Run) -> Result<Gate, Error> {
    let mut gate = Gate::new(&SprtSpec::of(run.config())?, run.config());
    let files = |name| run.manifest.programs.get(name).map(|program| &program.digests);
    gate.is_same_program = files(&gate.candidate) == files(&gate.baseline);
    Ok(gate)
}

/// Where `run` stands, if it is a gate.
pub(crate) fn standing(run: &Run) -> Result<Option<Gate>, Error> {
    if run.config().experiment.name != NAME {
        return Ok(None);
    }
    Ok(Some(PairStream::of_stored(run, before_any_game(run)?)?.rule))
}

/// Plays as [`Tournament::gate`] does, and gives the tables.
///
/// # Errors
/// As that does.
pub fn play(
    tournament: &mut Tournament,
    threads: usize,
    stop: &AtomicBool,
    mut watch: impl FnMut(&Gate),
) -> Result<Tables, Error> {
    let run = tournament.run();
    if run.config().experiment.name != NAME {
        return super::of(run.config()).conclude(run);
    }
    let mut pairs = PairStream::new(run, before_any_game(run)?);
    tournament.play_pairs(&PlayOptions::new(threads, stop), &mut pairs, |_, gate| watch(gate))?;
    let (summary, gate) = pairs.finish(tournament.run());
    Ok(Tables::new(summary, gate))
}

/// A folder beside `usual` that no run has yet, so that no gate meets yesterday's games.
pub fn new_folder(usual: &Path) -> PathBuf {
    folder::first_unused(usual)
}

/// The run in `folder`, to be judged by the `[sprt]` of its own config or by the default test.
pub(crate) fn open_stored(folder: &Path, overrides: &[Override]) -> Result<Run, Error> {
    let mut run = Run::open_with(folder, overrides)?;
    let config = &mut run.manifest.config;
    if config.variants.len() > 1 || matches!(config.format, Format::Stages(_)) {
        return Err(Error::refused(folder, "only a run of one variant can be gated"));
    }
    let checked = SprtSpec::of(config)?.to_json(config);
    config.experiment.set_table(TABLE.name, &checked);
    become_gate(config);
    Ok(run)
}

/// The run in `folder`, to be judged by the test of `config`, if it is a plain tournament.
pub(crate) fn open_tournament(
    folder: &Path,
    config: &Config,
    harness: &Harness,
) -> Result<Option<Run>, Error> {
    let stored = Manifest::read(folder, &[])?;
    if !stored.is_some_and(|stored| stored.config.experiment.is_tournament()) {
        return Ok(None);
    }
    let mut run = Run::open(folder)?;
    let (Manifest { config: wanted, .. }, _) = store::prepare(folder, config.clone(), harness)?;
    let stored = &mut run.manifest.config;
    let is_stored = |name| stored.engine_index(name).is_some();
    if stored.variants != wanted.variants || !wanted.engines.iter().all(|own| is_stored(&own.name))
    {
        let reason = "the run that is stored here has other engines or variants than the gate";
        return Err(Error::refused(folder, reason));
    }
    stored.experiment = wanted.experiment;
    // The gate sees the part of the run that lies within its own limit.
    stored.part.range.end = wanted.pairs;
    stored.max_fault_share = wanted.max_fault_share;
    Ok(Some(run))
}

pub(crate) fn check_faults(run: &Run, gate: &Gate) -> Result<(), Error> {
    let games = gate.results.games();
    if gate.faults as f64 > run.config().max_fault_share() * games as f64 {
        let folder = run.faults_folder();
        return Err(Error::TooManyFaults { faults: gate.faults, games, folder, latest: None });
    }
    Ok(())
}
