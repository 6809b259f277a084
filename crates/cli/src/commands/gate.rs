use std::io::Write;
use std::sync::atomic::AtomicBool;

use kriegbench_report::{gate, messages};
use kriegbench_tournament::experiments::gate as experiment;
use kriegbench_tournament::{Config, Error, Gate, Run, Tables};

use crate::exit::{Exit, Failure, tell, warn};
use crate::folder::write_summary;
use crate::junit_file::JunitFile;
use crate::signals;
use crate::verdict::{self, Test};
use crate::{options, playing};

/// Test a candidate against a baseline, and stop as soon as the games decide
///
/// Exits with 0 for a pass, 1 for a fail and 3 if the games do not decide. Given a folder that `run` or
/// `merge` made, as CONFIG or with --out, it plays nothing and decides on the pairs that are there.
/// It then leaves the run's files alone, and writes summary.md only to a folder that --out names.
#[derive(clap::Args)]
#[command(after_help = "Example: kriegbench gate configs/gate.toml --junit gate.xml")]
pub(crate) struct Args {
    #[command(flatten)]
    config: playing::ConfigFile,
    #[command(flatten)]
    options: playing::Options,
    #[command(flatten)]
    verdict: verdict::Options,
}

const TEST: Test = Test { name: "gate", broken_summary: gate::broken_summary_file };

pub(crate) fn execute(args: &Args, out: &mut impl Write) -> Result<Exit, Failure> {
    let given = &args.options;
    let junit = if given.dry_run { None } else { args.verdict.junit.as_deref() };
    JunitFile::around(junit, "gate", &args.config.path, given.out.as_deref(), |junit| {
        let stop = signals::stop_flag()?;
        let mut command = GateCommand { args, stop: &stop, junit, out };
        if args.config.path.is_dir() {
            let run = Run::open_as_gate(&args.config.path, &given.overrides()?)?;
            return command.judge(&run, false);
        }
        command.test(Config::load_gate(&args.config.path, &given.overrides()?)?)
    })
}

struct GateCommand<'a, 'j, W> {
    args: &'a Args,
    stop: &'a AtomicBool,
    junit: &'a mut JunitFile<'j>,
    out: &'a mut W,
}

impl<W: Write> GateCommand<'_, '_, W> {
    fn test(&mut self, config: Config) -> Result<Exit, Failure> {
        let given = &self.args.options;
        let forecast = Gate::of(&config).as_ref().map(gate::forecast).unwrap_or_default();
        if given.dry_run {
            tell(forecast);
            return given.preview(&given.next_folder(&config), config, self.stop, self.out);
        }
        let folder = given.create_folder(&config)?;
        if let Some(run) = Run::open_for_gate(&folder, &config, &options::harness())? {
            return self.judge(&run, true);
        }
        let mut tournament = TEST.open(&folder, config, given, self.stop)?;
        tell(forecast);
        let results = playing::play(&mut tournament, |tournament, meter| {
            experiment::play(tournament, given.threads.count(), self.stop, |test| {
                meter.show_open_ended(gate::progress(test));
            })
        })?;
        if results.gate.as_ref().is_some_and(|test| test.error.is_none() && test.lacks_pairs()) {
            return Ok(TEST.interrupted(&folder));
        }
        self.conclude(&results, tournament.run())
    }

    /// Decides on a stored run. If a config names the engines, they must still play its games.
    fn judge(&mut self, run: &Run, has_config: bool) -> Result<Exit, Failure> {
        let given = &self.args.options;
        if given.replay_forfeits {
            let message =
                "--replay-forfeits: a gate on this folder plays nothing; give it to `run`";
            return Err(Failure::new(Exit::BadInput, message));
        }
        options::warn_of_damage(run.damage());
        let mut results = run.tables()?;
        if has_config && !results.gate.as_ref().is_some_and(Gate::lacks_pairs) {
            results.warnings.extend(experiment::check_judged(
                run,
                given.threads.count(),
                self.stop,
            )?);
        }
        if let (Some(folder), Some(test), false) = (&given.out, &results.gate, given.dry_run) {
            match write_summary(folder, &gate::summary_file(test, run, &results.warnings)) {
                // Stored games may be in a folder that can only be read.
                Err(error @ Error::Io { .. }) => warn(error),
                written => written?,
            }
        }
        self.conclude(&results, run)
    }

    fn conclude(&mut self, results: &Tables, run: &Run) -> Result<Exit, Failure> {
        let Some(test) = &results.gate else {
            return Err(Failure::new(Exit::BadInput, "the run is not a gate"));
        };
        let verdict = test.verdict_or(self.args.verdict.fallback());
        let warnings = messages::warnings(results);
        self.junit.write(&gate::junit_with_warnings(test, run, verdict, &warnings))?;
        if let Some(error) = &test.error {
            return Err(Failure::new(Exit::Broke, error));
        }
        self.args.options.print(results, run, verdict.into(), self.out)
    }
}
