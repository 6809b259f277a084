//! Whether a candidate plays differently from a baseline, where, and after what. Both play the same
//! seeds against the test driver.

mod coverage;
mod repeating;
mod report;
mod result;
mod rule;
mod spec;

use std::sync::atomic::Ordering;
use std::time::Instant;

use kriegbench_game::{EngineConfig, Error};
use kriegbench_report::junit::TestCase;
use kriegbench_report::numbers::count_of;
use kriegbench_stats::Verdict;
use kriegbench_tournament::analysis::{PairStream, StopRule, Warning};
use kriegbench_tournament::config::Node;
use kriegbench_tournament::runner::Pace;
use kriegbench_tournament::{Config, ConfigError, Run, Tables, Tournament};

use self::repeating::RepeatCheck;
use self::result::Answer;
pub use self::result::Diff;
use self::rule::DiffRule;
pub use self::spec::STEERED_PLIES;
use self::spec::{ENGINES, TABLE};
use crate::experiment::{Control, Experiment, Forecast, Status, Update};
use crate::table::{self, TableSpec};

impl Experiment for Diff {
    const NAME: &'static str = "diff";
    const COMMAND: &'static str = "diff";
    const TABLE: Option<TableSpec> = Some(TABLE);
    const IS_TEST: bool = true;

    fn configure(root: &Node, config: &mut Config) -> Result<(), ConfigError> {
        spec::configure(root, config)?;
        table::single_variant(Self::COMMAND, TABLE, root, config).map(drop)
    }

    fn given_engines(config: &Config) -> Vec<&EngineConfig> {
        config.engines.iter().filter(|engine| !engine.is_driver()).collect()
    }

    fn forecast(
        config: &Config,
        _stored: Option<&Run>,
        _pace: Option<&Pace>,
    ) -> Result<Forecast, Error> {
        let [candidate, baseline] = ENGINES.map(|engine| &config.engines[engine].name);
        let words = format!(
            "{candidate} and {baseline} each play these games against the test driver, an opponent that steers towards rare events."
        );
        Ok(Forecast { games: None, words: Some(words) })
    }

    fn play(tournament: &mut Tournament, control: Control<'_>) -> Result<(Tables, Self), Error> {
        let Control { options, deadline, watch } = control;
        let folder = tournament.run().folder.clone();
        RepeatCheck::withdraw(&folder)?;

        // 1. A departure shows something only if each engine repeats its own play.
        watch(Update::Note("Checking that each engine repeats its own play"));
        let failure = repeating::check_first(tournament.run(), &options)?;
        if failure.is_some() {
            RepeatCheck { games: 0, failure }.write(&folder)?;
            return Self::read(tournament.run());
        }

        // 2. Both play the driver, until the games or the departures are enough.
        let rule = DiffRule::new(tournament.run().config()).ending_in_time(deadline);
        let mut pairs = PairStream::new(tournament.run(), rule);
        tournament.play_pairs(&options, &mut pairs, |progress, rule| {
            let score = &count_of(rule.comparer.departures() as u64, "departure");
            watch(Update::Games { done: progress.stored, total: progress.total, score });
        })?;
        let run = tournament.run();
        let has_played_all =
            pairs.rule.has_seen_enough() || pairs.rule.rounds == run.config().pairs;
        let (tables, mut diff) = conclude(run, pairs);
        if !has_played_all {
            return Ok((tables, diff));
        }
        if diff.departures.turns == 0 && diff.flaws.is_empty() {
            let reason = "no turn could be compared, since the games end before the engines move";
            return Err(Error::Config(reason.to_owned()));
        }

        // 3. The departures must come again. The scheduler has set the flag if it stopped early.
        options.stop.store(false, Ordering::Relaxed);
        if deadline.is_some_and(|deadline| deadline <= Instant::now()) {
            return Ok((tables, diff));
        }
        watch(Update::Note("Playing the earliest departures again"));
        let failure = repeating::check_departures(run, &diff.departures, &options)?;
        let check = RepeatCheck { games: diff.departures.games, failure };
        check.write(&folder)?;
        diff.take(check);
        Ok((tables, diff))
    }

    fn read(run: &Run) -> Result<(Tables, Self), Error> {
        if run.config().engines.len() != ENGINES.len() + 1 {
            return Err(Error::refused(&run.folder, "a diff has two engines and the test driver"));
        }
        let (tables, mut diff) =
            conclude(run, PairStream::of_stored(run, DiffRule::new(run.config()))?);
        if let Some(check) = RepeatCheck::read(&run.folder)? {
            diff.take(check);
        }
        Ok((tables, diff))
    }

    fn set_error(&mut self, error: String) {
        self.error = Some(error);
    }

    fn status(&self, _fallback: Option<Verdict>) -> Status {
        match self.answer() {
            Answer::Same => Status::Finished(Verdict::Pass),
            Answer::Different => Status::Finished(Verdict::Fail),
            Answer::Unrepeatable => Status::Finished(Verdict::Undecided),
            Answer::Broken => self.error.clone().map_or(Status::EngineBroke, Status::Broken),
            Answer::Unfinished => Status::Unfinished,
        }
    }

    fn test_cases(&self, run: &Run, _fallback: Option<Verdict>) -> Vec<TestCase> {
        let verdict = match self.status(None) {
            Status::Finished(verdict) => Some(verdict),
            Status::Unfinished => Some(Verdict::Undecided),
            Status::EngineBroke | Status::Broken(_) => None,
        };
        vec![report::test_case(self, run, verdict)]
    }

    fn compared_engines(_run: &Run) -> Result<Option<[usize; 2]>, Error> {
        Ok(Some(ENGINES))
    }
}

impl Diff {
    fn take(&mut self, RepeatCheck { games, failure }: RepeatCheck) {
        self.is_finished = failure.is_some() || games == self.departures.games;
        if failure.is_some() {
            // They may be that engine's own whims.
            self.departures.forget();
        }
        self.unrepeated = failure;
    }
}

/// The tables count each seed and side once, and rate nobody.
fn conclude(run: &Run, pairs: PairStream<DiffRule>) -> (Tables, Diff) {
    let (mut tables, rule) = pairs.finish(run);
    let departures = rule.comparer.finish();
    tables.scheduled_games = 2 * run.config().pairs;
    tables
        .warnings
        .retain(|each| !matches!(each, Warning::Forfeits { .. } | Warning::RepeatsLeftOut(_)));
    for variant in &mut tables.variants {
        variant.games = departures.games;
        variant.standings.clear();
        variant.warnings.clear();
    }
    (
        tables,
        Diff { departures, flaws: rule.flaws, unrepeated: None, is_finished: false, error: None },
    )
}
