//! A sequential test of a candidate against a baseline.

mod bounds;
mod departures;
mod report;
mod rule;
mod spec;
mod sprt_match;
mod stored;

use std::time::Instant;

use kriegbench_game::Error;
use kriegbench_report::junit::TestCase;
use kriegbench_stats::Verdict;
use kriegbench_tournament::analysis::{AllPairs, PairStream};
use kriegbench_tournament::config::{Design, Node};
use kriegbench_tournament::runner::Pace;
use kriegbench_tournament::{Config, ConfigError, Run, Tables, Tournament};

pub use self::bounds::{fit_bounds, has_open_bounds, with_stored_bounds};
pub use self::rule::Gate;
pub(crate) use self::spec::engines_of;
pub use self::spec::read_model;
use self::spec::{NAME, SprtSpec, TABLE};
pub(crate) use self::sprt_match::correct_for_stopping;
pub use self::sprt_match::stop_by_sprt;
pub use self::stored::{check_engines_unchanged, open_with_config, open_with_own_test};
use crate::experiment::{Control, Experiment, Forecast, Status, Update};
use crate::explain::{self, Subject};
use crate::forfeits;
use crate::table::{self, TableSpec};

impl Experiment for Gate {
    const NAME: &'static str = NAME;
    const COMMAND: &'static str = "gate";
    const TABLE: Option<TableSpec> = Some(TABLE);
    const IS_TEST: bool = true;

    fn read_table(root: &Node, config: &mut Config) -> Result<(), ConfigError> {
        // For a tournament too, since its shards may be meant for a gate.
        SprtSpec::read(&root.table(TABLE.name), config)?.apply(root, config);
        Ok(())
    }

    fn configure(root: &Node, config: &mut Config) -> Result<(), ConfigError> {
        Self::read_table(root, config)?;
        let spec = SprtSpec::of(config)?;
        let [candidate, baseline] =
            [spec.candidate, spec.baseline].map(|at| config.engines[at].name.clone());
        config.keep_engines(&baseline, &[&candidate]);
        config.design = Design::RoundRobin;
        spec::become_gate(config);
        table::single_variant(Self::COMMAND, TABLE, root, config)?;
        Ok(())
    }

    fn forecast(
        config: &Config,
        stored: Option<&Run>,
        pace: Option<&Pace>,
    ) -> Result<Forecast, Error> {
        let gate = match stored {
            Some(run) => PairStream::of_stored(run, before_any_game(run)?)?.rule,
            None => Self::new(&SprtSpec::of(config)?, config),
        };
        Ok(Forecast {
            games: Some(gate.expected_games()),
            words: Some(report::forecast(&gate, pace)),
        })
    }

    fn play(tournament: &mut Tournament, control: Control<'_>) -> Result<(Tables, Self), Error> {
        let mut pairs = PairStream::new(tournament.run(), before_any_game(tournament.run())?);
        let played = tournament.play_pairs(&control.options, &mut pairs, |progress, gate| {
            let (to_go, note) = (Some(gate.expected_games()), &report::progress(gate));
            (control.watch)(Update::OpenEnded { done: progress.stored, to_go, note });
        });
        // An engine that breaks in the games after a fail cannot take that verdict back.
        let is_engines_fault =
            matches!(played, Err(Error::TooManyFaults { .. } | Error::BrokenEngine { .. }));
        if !(is_engines_fault && pairs.rule.verdict == Verdict::Fail) {
            played?;
        }
        let (tables, gate) = pairs.finish(tournament.run());
        conclude(tournament.run(), tables, gate, control.deadline)
    }

    fn read(run: &Run) -> Result<(Tables, Self), Error> {
        let pairs = PairStream::of_stored(run, before_any_game(run)?)?;
        if run.config().engines.len() == 2 {
            let (tables, gate) = pairs.finish(run);
            return conclude(run, tables, gate, None);
        }
        // The other engines of a tournament stay in the tables, up to the gate's last pair.
        let gate = pairs.rule;
        let (tables, _) = PairStream::of_stored(run, AllPairs::before(gate.seen()))?.finish(run);
        conclude(run, tables, gate, None)
    }

    fn set_error(&mut self, error: String) {
        self.verdict = Verdict::Undecided;
        self.error = Some(error);
    }

    fn set_out_of_time(&mut self) {
        // A gate that has played nothing is no reason to wave a candidate through.
        self.is_out_of_time = self.pairs > 0;
    }

    fn games_to_go(&self, _run: &Run) -> Result<Option<u64>, Error> {
        Ok(Some(self.expected_games()))
    }

    fn status(&self, fallback: Option<Verdict>) -> Status {
        match &self.error {
            Some(error) => Status::Broken(error.clone()),
            None if self.is_unfinished() => Status::Unfinished,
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

fn before_any_game(run: &Run) -> Result<Gate, Error> {
    let mut gate = Gate::new(&SprtSpec::of(run.config())?, run.config());
    let [candidate, baseline] = gate.engines().map(|index| &run.config().engines[index]);
    match [candidate, baseline].map(|engine| run.manifest.programs.get(&engine.name)) {
        [Some(own), Some(other)] => {
            gate.is_same_program = !own.digests.is_empty() && own.identity() == other.identity();
            gate.compared_files =
                candidate.external().map(|it| own.file_names(it)).unwrap_or_default();
        }
        _ => gate.is_same_program = candidate.is_built_in() && baseline.is_built_in(),
    }
    Ok(gate)
}

/// The tables of a gate, which has no verdict if too many of its games were forfeited.
fn conclude(
    run: &Run,
    mut tables: Tables,
    mut gate: Gate,
    deadline: Option<Instant>,
) -> Result<(Tables, Gate), Error> {
    void_if_too_many_forfeits(run, &mut gate)?;
    let lead = gate.lead();
    let own = [gate.candidate.as_str(), &gate.baseline];
    tables.variants[0].take_leads(|engines| (engines == own).then_some(lead));
    gate.departures = departures::of(run, &gate)?;
    if gate.verdict == Verdict::Fail && !gate.is_play_identical {
        let [candidate, baseline] = gate.engines();
        let subject = Subject {
            engine: candidate,
            against: Some(baseline),
            variant: run.config().variants[0],
            end: Some(gate.explained()),
        };
        // The verdict stands even if its games cannot be explained.
        gate.explanation = explain::explain(run, subject, deadline).ok();
    }
    Ok((tables, gate))
}

/// Where `run` stands, if it is a gate.
pub(crate) fn read_if_gate(run: &Run) -> Result<Option<Gate>, Error> {
    if run.config().experiment.name != Gate::NAME {
        return Ok(None);
    }
    let mut gate = PairStream::of_stored(run, before_any_game(run)?)?.rule;
    void_if_too_many_forfeits(run, &mut gate)?;
    Ok(Some(gate))
}

fn void_if_too_many_forfeits(run: &Run, gate: &mut Gate) -> Result<(), Error> {
    let config = run.config();
    let mut forfeits = gate.forfeits;
    let mut games = 2 * gate.seen();
    // A gate that allows none stops at the first, which may leave that game without the rest of its pair.
    let is_next_forfeited =
        config.engines.len() == 2 && run.journal.forfeits.contains(&(games as u32));
    if config.max_fault_share() == 0.0 && gate.lacks_pairs() && is_next_forfeited {
        forfeits += 1;
        games += 1;
    }
    let end = (gate.seen() + 1) * run.journal.schedule.round_size();
    if let Some(error) = forfeits::excess(run, forfeits, games, end)? {
        gate.set_error(error);
    }
    Ok(())
}
