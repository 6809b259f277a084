//! A sequential test of a candidate against a baseline. `docs/gating.md` tells how it is used.

mod rule;
mod spec;

use std::path::Path;
use std::sync::atomic::AtomicBool;

use kriegbench_stats::{Lead, Sprt, Verdict};

pub use self::rule::Gate;
pub(super) use self::spec::read_model;
use self::spec::{SprtSpec, TABLE};
use super::{Experiment, TableSpec, Tables, load};
use crate::analysis::explanation::{self, Subject};
use crate::analysis::{AllPairs, PairStream, Results, Summary, Warning};
use crate::config::{self, Config, Format, Node, Override, Policy};
use crate::error::{ConfigError, Error};
use crate::runner::reuse::{self, Evidence};
use crate::runner::{PlayOptions, Tournament};
use crate::store::{self, Harness, Manifest, Run};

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
        config.keep_engines(&baseline, &[&candidate]);
        config.format = Format::RoundRobin;
        become_gate(config);
        load::single_variant(self, root, config)?;
        Ok(())
    }

    fn conclude(&self, run: &Run) -> Result<Tables, Error> {
        let pairs = PairStream::of_stored(run, before_any_game(run)?)?;
        if run.config().engines.len() == 2 {
            let (summary, gate) = pairs.finish(run);
            return tables(run, summary, gate);
        }
        // The other engines of a tournament stay in the tables, up to the gate's last pair.
        let gate = pairs.rule;
        let (summary, _) = PairStream::of_stored(run, AllPairs::before(gate.seen()))?.finish(run);
        tables(run, summary, gate)
    }

    fn compared_engines(&self, run: &Run) -> Result<Option<[usize; 2]>, Error> {
        Ok(Some(before_any_game(run)?.engines()))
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
        ends_by_sprt: false,
        starts_again: true,
    };
}

/// Notes that the tournament of `config`, between two engines, ends when `sprt` decides.
pub(super) fn end_by(config: &mut Config, sprt: Sprt) {
    let table = SprtSpec { candidate: 0, baseline: 1, sprt }.to_json(config);
    config.experiment.set_table(TABLE.name, &table);
    config.experiment.policy.ends_by_sprt = true;
}

/// Gives the tables of such a tournament the figures that a gate would.
pub(super) fn allow_for_end(config: &Config, summary: &mut Summary) -> Result<(), ConfigError> {
    if config.experiment.policy.ends_by_sprt
        && let [tables] = &mut summary.variants[..]
        && let [pairing] = &tables.pairings[..]
    {
        let Results { wins, draws, losses } = pairing.results;
        let counts = pairing.pentanomial.map_or(vec![losses, draws, wins], Vec::from);
        let lead = Lead::of_test(&SprtSpec::of(config)?.sprt, &counts);
        tables.take_leads(|[first, _]| (first == config.engines[0].name).then_some(lead));
    }
    Ok(())
}

fn before_any_game(run: &Run) -> Result<Gate, Error> {
    let mut gate = Gate::new(&SprtSpec::of(run.config())?, run.config());
    let files = |name| run.manifest.programs.get(name);
    match (files(&gate.candidate), files(&gate.baseline)) {
        (Some(own), Some(other)) => {
            gate.is_same_program = !own.digests.is_empty() && own.identity() == other.identity();
            let candidate = run.config().engines[gate.engines()[0]].external();
            gate.compared_files =
                candidate.map(|engine| own.file_names(engine)).unwrap_or_default();
        }
        (None, None) => {
            let is_built_in = |name| {
                let config = run.config();
                config.engine_index(name).is_some_and(|index| config.engines[index].is_built_in())
            };
            gate.is_same_program = is_built_in(&gate.candidate) && is_built_in(&gate.baseline);
        }
        _ => {}
    }
    Ok(gate)
}

/// The tables of a gate, which has no verdict if too many of its games were forfeited.
fn tables(run: &Run, mut summary: Summary, mut gate: Gate) -> Result<Tables, Error> {
    name_faults(run, &mut gate)?;
    let lead = gate.lead();
    let own = [gate.candidate.as_str(), &gate.baseline];
    summary.variants[0].take_leads(|engines| (engines == own).then_some(lead));
    if gate.verdict == Verdict::Fail && !gate.is_play_identical {
        let [candidate, baseline] = gate.engines();
        let subject = Subject {
            engine: candidate,
            against: Some(baseline),
            variant: run.config().variants[0],
            end: gate.seen(),
        };
        // The verdict stands even if its games cannot be explained.
        gate.explanation = explanation::explain(run, subject).ok();
    }
    Ok(Tables::new(summary, gate))
}

fn name_faults(run: &Run, gate: &mut Gate) -> Result<(), Error> {
    match check_faults(run, gate) {
        Err(error @ Error::TooManyFaults { .. }) => gate.set_error(error.to_string()),
        other => other?,
    }
    Ok(())
}

/// Where `run` stands, if it is a gate.
pub(crate) fn standing(run: &Run) -> Result<Option<Gate>, Error> {
    if run.config().experiment.name != NAME {
        return Ok(None);
    }
    let mut gate = PairStream::of_stored(run, before_any_game(run)?)?.rule;
    name_faults(run, &mut gate)?;
    Ok(Some(gate))
}

/// Checks that today's engines would play the games of a `run` that is only judged. Gives a warning if
/// that cannot be shown.
///
/// # Errors
/// If an engine has changed, or `stop` is set.
pub fn check_judged(
    run: &Run,
    threads: usize,
    stop: &AtomicBool,
) -> Result<Option<Warning>, Error> {
    let reason = match reuse::replay(run, &run.manifest, &PlayOptions::new(threads, stop)) {
        Ok(Evidence::Same(_)) => return Ok(None),
        Ok(Evidence::Changed(change)) => return Err(store::refuse_change(&run.folder, &change)),
        Ok(Evidence::Lacking(reason)) => reason,
        Err(error @ (Error::BrokenEngine { .. } | Error::UnsuitableEngine { .. })) => {
            error.to_string().lines().next().unwrap_or_default().to_owned()
        }
        Err(error) => return Err(error),
    };
    let doubt = "it is not shown that today's engines would play these games";
    Ok(Some(Warning::Other(format!("{doubt}, since {reason}"))))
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
    tables(tournament.run(), summary, gate)
}

/// The run in `folder`, to be judged by the `[sprt]` of its own config or by the default test.
pub(crate) fn open_stored(folder: &Path, overrides: &[Override]) -> Result<Run, Error> {
    let mut run = Run::open(folder)?;
    let config = &mut run.manifest.config;
    if let Some(Manifest { config: wanted, .. }) = Manifest::read(folder, overrides)? {
        check_keeps_games(folder, config, &wanted)?;
        *config = wanted;
    }
    if config.format.is_imported() {
        return Err(Error::refused(folder, "imported games cannot be gated; `report` rates them"));
    }
    if !config.format.has_pairs() {
        return Err(Error::refused(folder, "a gate needs pairs, and this match has single games"));
    }
    if config.variants.len() > 1 || matches!(config.format, Format::Stages(_)) {
        return Err(Error::refused(folder, "only a run of one variant can be gated"));
    }
    let checked = SprtSpec::of(config)?.to_json(config);
    config.experiment.set_table(TABLE.name, &checked);
    become_gate(config);
    Ok(run)
}

/// Checks that `wanted` only changes how the games of `stored` are judged.
fn check_keeps_games(folder: &Path, stored: &Config, wanted: &Config) -> Result<(), Error> {
    let mut changes = config::differences(stored, wanted);
    let has_same_schedule = stored.engines == wanted.engines
        && stored.variants == wanted.variants
        && stored.format == wanted.format;
    if changes.is_empty() && !has_same_schedule {
        changes.push("the engines, the variants or the schedule would not be the same".to_owned());
    }
    if changes.is_empty() {
        return Ok(());
    }
    let list = changes.join("\n  ");
    let reason = format!(
        "a gate on a folder plays nothing, so it cannot change how the games were played:\n  {list}"
    );
    Err(Error::refused(folder, reason))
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
    let (wanted, _) = store::prepare(folder, config.clone(), harness)?;
    let wanted = store::reconcile(folder, wanted)?.config;
    let stored = &mut run.manifest.config;
    let is_stored = |name| stored.engine_index(name).is_some();
    if stored.variants != wanted.variants || !wanted.engines.iter().all(|own| is_stored(&own.name))
    {
        let reason = "the run that is stored here has other engines or variants than the gate";
        return Err(Error::refused(folder, reason));
    }
    stored.experiment = wanted.experiment;
    stored.pairs = stored.pairs.min(wanted.pairs);
    // They differ at most in where their files are.
    for engine in wanted.engines {
        if let Some(index) = stored.engine_index(&engine.name) {
            stored.engines[index].player = engine.player;
        }
    }
    stored.max_fault_share = wanted.max_fault_share;
    Ok(Some(run))
}

pub(crate) fn check_faults(run: &Run, gate: &Gate) -> Result<(), Error> {
    let share = run.config().max_fault_share();
    let mut faults = gate.faults;
    let mut games = 2 * gate.seen();
    // A gate stops at a fault, which may leave that game without the rest of its pair.
    let forfeits = &run.journal.forfeits;
    let is_next_forfeited = run.config().engines.len() == 2 && forfeits.contains(&(games as u32));
    if share == 0.0 && gate.lacks_pairs() && is_next_forfeited {
        faults += 1;
        games += 1;
    }
    if faults as f64 <= share * games as f64 {
        return Ok(());
    }
    let end = (gate.seen() + 1) * run.journal.schedule.round_size();
    let mut latest = None;
    if let Some(index) = forfeits.iter().map(|&index| u64::from(index)).rfind(|&index| index < end)
        && let Some(entry) = run.journal.entries_from(index).next().transpose()?
    {
        let game = entry.game;
        let told = format!("game {} ended by {}", game.id(), game.record.outcome.ending);
        latest = Some(run.fault(&game).map_or(told, |fault| fault.trim_end().to_owned()));
    }
    Err(Error::TooManyFaults { faults, games, folder: run.faults_folder(), latest })
}
