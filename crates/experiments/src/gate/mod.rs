//! A sequential test of a candidate against a baseline. `docs/gating.md` tells how it is used.

mod report;
mod rule;
mod spec;
mod stored;

use std::sync::atomic::AtomicBool;

use kriegbench_game::Error;
use kriegbench_report::junit::TestCase;
use kriegbench_stats::{Lead, Sprt, Verdict};
use kriegbench_tournament::analysis::{AllPairs, PairStream, Results};
use kriegbench_tournament::config::{Design, Node};
use kriegbench_tournament::runner::PlayOptions;
use kriegbench_tournament::{Config, ConfigError, Run, Tables, Tournament};

pub use self::rule::Gate;
pub use self::spec::read_model;
use self::spec::{NAME, SprtSpec, TABLE};
pub use self::stored::{check_judged, open_stored, open_tournament};
use crate::experiment::{Experiment, Status, Update, Watch};
use crate::explain::Subject;
use crate::table::TableSpec;
use crate::{explain, table};

impl Experiment for Gate {
    const NAME: &'static str = NAME;
    const COMMAND: &'static str = "gate";
    const TABLE: Option<TableSpec> = Some(TABLE);
    const IS_TEST: bool = true;

    fn check_table(root: &Node, config: &mut Config) -> Result<(), ConfigError> {
        let spec = SprtSpec::read(&root.table(TABLE.name), config)?;
        // For a tournament too, since its shards may be meant for a gate.
        if root.get("pairs").is_none() {
            config.pairs = spec.enough_pairs();
        }
        let checked = spec.to_json(config);
        config.experiment.set_table(TABLE.name, &checked);
        Ok(())
    }

    fn plan(root: &Node, config: &mut Config) -> Result<(), ConfigError> {
        Self::check_table(root, config)?;
        let Gate { candidate, baseline, .. } = Gate::new(&SprtSpec::of(config)?, config);
        config.keep_engines(&baseline, &[&candidate]);
        config.format = Design::RoundRobin;
        spec::become_gate(config);
        table::single_variant(Self::COMMAND, TABLE, root, config)?;
        Ok(())
    }

    fn forecast(config: &Config) -> Result<Option<String>, ConfigError> {
        Ok(Some(report::forecast(&Self::new(&SprtSpec::of(config)?, config))))
    }

    fn play(
        tournament: &mut Tournament,
        threads: usize,
        stop: &AtomicBool,
        watch: Watch<'_>,
    ) -> Result<(Tables, Self), Error> {
        let mut pairs = PairStream::new(tournament.run(), before_any_game(tournament.run())?);
        tournament.play_pairs(&PlayOptions::new(threads, stop), &mut pairs, |_, gate| {
            watch(Update::OpenEnded(report::progress(gate)));
        })?;
        let (tables, gate) = pairs.finish(tournament.run());
        conclude(tournament.run(), tables, gate)
    }

    fn read(run: &Run) -> Result<(Tables, Self), Error> {
        let pairs = PairStream::of_stored(run, before_any_game(run)?)?;
        if run.config().engines.len() == 2 {
            let (tables, gate) = pairs.finish(run);
            return conclude(run, tables, gate);
        }
        // The other engines of a tournament stay in the tables, up to the gate's last pair.
        let gate = pairs.rule;
        let (tables, _) = PairStream::of_stored(run, AllPairs::before(gate.seen()))?.finish(run);
        conclude(run, tables, gate)
    }

    fn set_error(&mut self, error: String) {
        self.verdict = Verdict::Undecided;
        self.error = Some(error);
    }

    fn status(&self, fallback: Option<Verdict>) -> Status {
        match &self.error {
            Some(error) => Status::Broken(error.clone()),
            None if self.lacks_pairs() => Status::Unfinished,
            None => Status::Finished(self.verdict_or(fallback)),
        }
    }

    fn test_cases(&self, run: &Run, fallback: Option<Verdict>) -> Vec<TestCase> {
        vec![report::test_case(self, run, fallback)]
    }

    fn compared_engines(run: &Run) -> Result<Option<[usize; 2]>, Error> {
        Ok(Some(before_any_game(run)?.engines()))
    }
}

/// Notes that the tournament of `config`, between two engines, ends when `sprt` decides.
pub fn end_by(config: &mut Config, sprt: Sprt) {
    let table = SprtSpec { candidate: 0, baseline: 1, sprt }.to_json(config);
    config.experiment.set_table(TABLE.name, &table);
    config.experiment.policy.ends_by_sprt = true;
}

/// Gives the tables of such a tournament the figures that a gate would.
pub fn allow_for_end(config: &Config, tables: &mut Tables) -> Result<(), ConfigError> {
    if config.experiment.policy.ends_by_sprt
        && let [variant] = &mut tables.variants[..]
        && let [pairing] = &variant.pairings[..]
    {
        let Results { wins, draws, losses } = pairing.results;
        let counts = pairing.pentanomial.map_or(vec![losses, draws, wins], Vec::from);
        let lead = Lead::of_test(&SprtSpec::of(config)?.sprt, &counts);
        variant.take_leads(|[first, _]| (first == config.engines[0].name).then_some(lead));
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
fn conclude(run: &Run, mut tables: Tables, mut gate: Gate) -> Result<(Tables, Gate), Error> {
    name_faults(run, &mut gate)?;
    let lead = gate.lead();
    let own = [gate.candidate.as_str(), &gate.baseline];
    tables.variants[0].take_leads(|engines| (engines == own).then_some(lead));
    if gate.verdict == Verdict::Fail && !gate.is_play_identical {
        let [candidate, baseline] = gate.engines();
        let subject = Subject {
            engine: candidate,
            against: Some(baseline),
            variant: run.config().variants[0],
            end: gate.seen(),
        };
        // The verdict stands even if its games cannot be explained.
        gate.explanation = explain::explain(run, subject).ok();
    }
    Ok((tables, gate))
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
    if run.config().experiment.name != Gate::NAME {
        return Ok(None);
    }
    let mut gate = PairStream::of_stored(run, before_any_game(run)?)?.rule;
    name_faults(run, &mut gate)?;
    Ok(Some(gate))
}

fn check_faults(run: &Run, gate: &Gate) -> Result<(), Error> {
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
