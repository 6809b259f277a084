use std::io::Write;

use kriegbench_experiments::gate::{self, Gate};
use kriegbench_experiments::load::load;
use kriegbench_experiments::{Experiment, registry};
use kriegbench_game::Error;
use kriegbench_report::tables;
use kriegbench_tournament::Run;

use crate::driver::Driver;
use crate::exit::{Exit, Failure, warn};
use crate::folder::write_summary;
use crate::play_args::{ConfigFile, PlayArgs, VerdictArgs};
use crate::{driver, options};

/// Test a candidate against a baseline, and stop as soon as the games decide
///
/// Exits with 0 for a pass, 1 for a fail and 3 if the games do not decide. Given a folder that `run` or
/// `merge` made, as CONFIG or with --out, it plays nothing and decides on the pairs that are there.
/// It then leaves the run's files alone, and writes summary.md only to a folder that --out names.
#[derive(clap::Args)]
#[command(after_help = "Example: kriegbench gate configs/gate.toml --junit gate.xml")]
pub(crate) struct Args {
    #[command(flatten)]
    config: ConfigFile,
    #[command(flatten)]
    play: PlayArgs,
    #[command(flatten)]
    verdict: VerdictArgs,
}

pub(crate) fn execute(args: &Args, out: &mut dyn Write) -> Result<Exit, Failure> {
    let (path, play) = (&args.config.path, &args.play);
    driver::drive::<Gate>(path, play, &args.verdict, out, |driver| {
        if path.is_dir() {
            return judge(driver, play, &gate::open_stored(path, &play.overrides()?)?, false);
        }
        let config = load::<Gate>(path, &play.overrides()?)?;
        if let Some(folder) = play.out.as_ref().filter(|_| !play.dry_run)
            && let Some(run) = gate::open_tournament(folder, &config, &options::harness())?
        {
            return judge(driver, play, &run, true);
        }
        driver.run::<Gate>(config)
    })
}

/// Decides on the games of a tournament. If a config names the engines, they must still play those.
fn judge(
    driver: &mut Driver<'_>,
    play: &PlayArgs,
    run: &Run,
    has_config: bool,
) -> Result<Exit, Failure> {
    if play.replay_forfeits {
        let message = "--replay-forfeits: a gate on this folder plays nothing; give it to `run`";
        return Err(Failure::bad_input(message));
    }
    options::warn_of_damage(run.damage());
    let (mut tables, gate) = Gate::read(run)?;
    if has_config && !gate.lacks_pairs() {
        tables.warnings.extend(gate::check_judged(run, play.threads.count(), &driver.stop)?);
    }
    if let Some(folder) = play.out.as_ref().filter(|_| !play.dry_run) {
        match write_summary(folder, &tables::summary(&registry::report(run, &tables, &gate))) {
            // Stored games may be in a folder that can only be read.
            Err(error @ Error::Io { .. }) => warn(error),
            written => written?,
        }
    }
    driver.conclude(run, &tables, &gate)
}
