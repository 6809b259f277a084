use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use kriegbench_report::gate;
use kriegbench_stats::Verdict;
use kriegbench_tournament::{Config, Gate, Run, Tables};

use crate::exit::{Exit, Failure, tell};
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

pub(crate) fn execute(args: &Args, out: &mut impl Write) -> Result<Exit, Failure> {
    let given = &args.options;
    if let Some(path) = args.junit.as_ref().filter(|path| {
        path.is_dir()
            || path.parent().is_some_and(|parent| {
                parent != "" && !parent.is_dir() && Some(parent) != given.out.as_deref()
            })
    }) {
        return Err(Failure::new(
            Exit::BadInput,
            format_args!(
                "--junit {}: this must name a file in a folder that exists",
                path.display()
            ),
        ));
    }
    if given.config.is_dir() {
        return judge(args, &Run::open_as_gate(&given.config, &given.overrides()?)?, out);
    }
    let config = Config::load_gate(&given.config, &given.overrides()?)?;
    let (folder, stop) = (
        given.out.clone().unwrap_or_else(|| unused(&given.folder(&config))),
        options::stop_on_signals()?,
    );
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
        tournament
            .gate(given.threads.count(), &stop, |test| meter.show_open_ended(gate::progress(test)))
    })?;
    if stop.load(Ordering::Relaxed)
        && results
            .gate
            .as_ref()
            .is_some_and(|test| test.verdict == Verdict::Undecided && test.pairs < test.limit)
    {
        tell(format_args!("Interrupted. To resume, add --out {}", folder.display()));
        return Ok(Exit::Interrupted);
    }
    conclude(args, &results, tournament.run(), out)
}

/// `folder` with the first number that is not taken, so that no gate meets yesterday's games.
fn unused(folder: &Path) -> PathBuf {
    let mut numbered = (1..).map(|number| PathBuf::from(format!("{}-{number}", folder.display())));
    numbered.find(|folder| !folder.exists()).unwrap_or_default()
}

fn judge(args: &Args, run: &Run, out: &mut impl Write) -> Result<Exit, Failure> {
    options::warn_of_damage(run.damage());
    conclude(
        args,
        &if args.options.dry_run { run.tables()? } else { options::write_derived(run)? },
        run,
        out,
    )
}

fn conclude(
    args: &Args,
    results: &Tables,
    run: &Run,
    out: &mut impl Write,
) -> Result<Exit, Failure> {
    let test = results
        .gate
        .as_ref()
        .ok_or_else(|| Failure::new(Exit::BadInput, "the run is not a gate"))?;
    run.check_faults(test)?;
    // Missing pairs are no reason to wave a candidate through.
    let verdict = match (test.verdict, args.on_undecided.filter(|_| test.pairs >= test.limit)) {
        (Verdict::Undecided, Some(Fallback::Pass)) => Verdict::Pass,
        (Verdict::Undecided, Some(Fallback::Fail)) => Verdict::Fail,
        (verdict, _) => verdict,
    };
    if let Some(path) = &args.junit {
        let written = fs::write(path, gate::junit(test, run, verdict));
        written.map_err(|error| {
            Failure::new(Exit::Broke, format_args!("cannot write {}: {error}", path.display()))
        })?;
    }
    let exit = match verdict {
        Verdict::Pass => Exit::Done,
        Verdict::Fail => Exit::Failed,
        Verdict::Undecided => Exit::Undecided,
    };
    args.options.print(results, run, exit, out)
}
