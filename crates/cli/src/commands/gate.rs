use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use kriegbench_report::{gate, messages};
use kriegbench_stats::Verdict;
use kriegbench_tournament::experiments::gate as experiment;
use kriegbench_tournament::{Config, Gate, Run, Tables, Tournament};

use crate::exit::{Exit, Failure, tell, warn};
use crate::junit_file::JunitFile;
use crate::signals;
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
    /// Write the verdict as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// What a gate that reaches its limit counts as
    #[arg(long, value_name = "VERDICT", ignore_case = true)]
    on_undecided: Option<Fallback>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Fallback {
    Pass,
    Fail,
}

impl From<Fallback> for Verdict {
    fn from(fallback: Fallback) -> Self {
        match fallback {
            Fallback::Pass => Self::Pass,
            Fallback::Fail => Self::Fail,
        }
    }
}

pub(crate) fn execute(args: &Args, out: &mut impl Write) -> Result<Exit, Failure> {
    let given = &args.options;
    let junit = if given.dry_run { None } else { args.junit.as_deref() };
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
        let opened = self.open(&folder, config);
        let mut tournament = opened.inspect_err(|failure| leave_word(&folder, given, failure))?;
        tell(forecast);

        // This is what a kill leaves.
        write_summary(
            &folder,
            &gate::broken_summary_file("It was ended before it had a verdict."),
        )?;
        let results = playing::play(&mut tournament, |tournament, meter| {
            experiment::play(tournament, given.threads.count(), self.stop, |test| {
                meter.show_open_ended(gate::progress(test));
            })
        })?;
        if results.gate.as_ref().is_some_and(|test| test.error.is_none() && test.lacks_pairs()) {
            let folder = folder.display();
            tell(format_args!("Interrupted. To resume a gate with no clock, add --out {folder}"));
            return Ok(Exit::Interrupted);
        }
        self.conclude(&results, tournament.run())
    }

    fn open(&self, folder: &Path, config: Config) -> Result<Tournament, Failure> {
        let given = &self.args.options;
        let mut tournament = given.open(folder, config, self.stop)?;
        let reuse = experiment::check_reuse(&mut tournament, given.threads.count(), self.stop)?;
        if let Some(message) = messages::reuse(&reuse, "gate") {
            tell(message);
        }
        Ok(tournament)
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
            results.caveats.extend(experiment::check_judged(
                run,
                given.threads.count(),
                self.stop,
            )?);
        }
        if let (Some(folder), Some(test), false) = (&given.out, &results.gate, given.dry_run)
            && let Err(failure) =
                write_summary(folder, &gate::summary_file(test, run, &results.caveats))
        {
            warn(failure.message().unwrap_or_default());
        }
        self.conclude(&results, run)
    }

    fn conclude(&mut self, results: &Tables, run: &Run) -> Result<Exit, Failure> {
        let Some(test) = &results.gate else {
            return Err(Failure::new(Exit::BadInput, "the run is not a gate"));
        };
        let verdict = test.verdict_or(self.args.on_undecided.map(Verdict::from));
        let warnings = messages::warnings(results);
        self.junit.write(&gate::junit_with_warnings(test, run, verdict, &warnings))?;
        if let Some(error) = &test.error {
            return Err(Failure::new(Exit::Broke, error));
        }
        self.args.options.print(results, run, verdict.into(), self.out)
    }
}

/// Says in `summary.md` why a gate did not begin. Bad input changes nothing.
fn leave_word(folder: &Path, given: &playing::Options, failure: &Failure) {
    // The first error is the one to report.
    if failure.exit() != Exit::BadInput {
        let reason = failure.message().unwrap_or("It was interrupted.");
        let _ = write_summary(folder, &gate::broken_summary_file(reason));
    } else {
        given.remove_unused(folder);
    }
}

fn write_summary(folder: &Path, text: &str) -> Result<(), Failure> {
    let path = folder.join("summary.md");
    fs::create_dir_all(folder).and_then(|()| fs::write(&path, text)).map_err(|error| {
        Failure::new(Exit::Broke, format_args!("cannot write {}: {error}", path.display()))
    })
}
