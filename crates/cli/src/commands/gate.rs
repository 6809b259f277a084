use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use kriegbench_report::{gate, tables};
use kriegbench_stats::Verdict;
use kriegbench_tournament::{Config, Gate, Run, Tables, experiments};

use crate::exit::{Exit, Failure, tell};
use crate::signals;
use crate::{options, playing};

/// Test a candidate against a baseline, and stop as soon as the games decide
///
/// Exits with 0 for a pass, 1 for a fail and 3 if the limit came first. Given a folder that `run` or
/// `merge` made, as CONFIG or with --out, it plays nothing and decides on the pairs that are there.
#[derive(clap::Args)]
#[command(after_help = "Example: kriegbench gate configs/gate.toml --junit gate.xml")]
pub(crate) struct Args {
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
    if let Some(path) = &args.junit {
        check_junit_path(path, given.out.as_deref())?;
    }
    let stop = signals::stop_flag()?;
    if given.config.is_dir() {
        return judge(args, &Run::open_as_gate(&given.config, &given.overrides()?)?, out);
    }
    let config = Config::load_gate(&given.config, &given.overrides()?)?;
    let folder = match &given.out {
        Some(folder) => folder.clone(),
        None => experiments::gate::new_folder(&given.folder(&config)),
    };
    let forecast = Gate::of(&config).as_ref().map(gate::forecast).unwrap_or_default();
    if given.dry_run {
        tell(forecast);
        return given.preview(&folder, config, &stop, out);
    }
    if let Some(run) = Run::open_for_gate(&folder, &config, &options::harness())? {
        return judge(args, &run, out);
    }
    let mut tournament = playing::open(&folder, config, &stop)?;
    tell(forecast);
    let results = playing::play(&mut tournament, |tournament, meter| {
        experiments::gate::play(tournament, given.threads.count(), &stop, |test| {
            meter.show_open_ended(gate::progress(test));
        })
    })?;
    if results.gate.as_ref().is_some_and(Gate::lacks_pairs) {
        tell(format_args!("Interrupted. To resume, add --out {}", folder.display()));
        return Ok(Exit::Interrupted);
    }
    conclude(args, &results, tournament.run(), out)
}

/// Checked before any game, so that no verdict is lost for a typing error.
fn check_junit_path(path: &Path, run_folder: Option<&Path>) -> Result<(), Failure> {
    let parent = path.parent().unwrap_or(Path::new(""));
    if !path.is_dir() && (parent == "" || parent.is_dir() || Some(parent) == run_folder) {
        return Ok(());
    }
    let path = path.display();
    let message = format!("--junit {path}: this must name a file in a folder that exists");
    Err(Failure::new(Exit::BadInput, message))
}

fn judge(args: &Args, run: &Run, out: &mut impl Write) -> Result<Exit, Failure> {
    options::warn_of_damage(run.damage());
    let results = run.tables()?;
    if !args.options.dry_run {
        tables::write_derived_files(&results, run)?;
    }
    conclude(args, &results, run, out)
}

fn conclude(
    args: &Args,
    results: &Tables,
    run: &Run,
    out: &mut impl Write,
) -> Result<Exit, Failure> {
    let Some(test) = &results.gate else {
        return Err(Failure::new(Exit::BadInput, "the run is not a gate"));
    };
    run.check_faults(test)?;
    let verdict = test.verdict_or(args.on_undecided.map(Verdict::from));
    if let Some(path) = &args.junit {
        fs::write(path, gate::junit(test, run, verdict)).map_err(|error| {
            Failure::new(Exit::Broke, format_args!("cannot write {}: {error}", path.display()))
        })?;
    }
    args.options.print(results, run, verdict.into(), out)
}
