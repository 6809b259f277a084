use std::io::Write;
use std::path::Path;

use kriegbench_experiments::gate::{self, Gate};
use kriegbench_experiments::{Experiment, load, registry};
use kriegbench_game::Error;
use kriegbench_report::tables;
use kriegbench_tournament::config::{self, Node};
use kriegbench_tournament::store::folder::SUMMARY;
use kriegbench_tournament::{Config, Run, Tournament};

use crate::driver::{self, Driver};
use crate::exit::{Exit, Failure, warn};
use crate::experiment_args::{ConfigArgs, VerdictArgs};
use crate::folder::write_summary;
use crate::stored_run;

/// Test whether a new version is weaker than the old one, and stop as soon as the games decide
///
/// The config's first engine is the new one, and its second the old. Exits with 0 for a pass, 1 for a fail
/// and 3 if the games do not decide. A loss of 20 Elo fails, or the loss in `elo0` under `[sprt]`. With
/// --time and no `elo0`, the smallest loss fails that can be told in that time.
///
/// Given a folder that `run`, `match` or `merge` made, it plays nothing, and decides on the games that are there.
#[derive(clap::Args)]
#[command(after_help = "Example: kriegbench gate gate.toml --time 10m --junit gate.xml")]
pub(crate) struct Args {
    #[command(flatten)]
    config: ConfigArgs,
    #[command(flatten)]
    verdict: VerdictArgs,
}

pub(crate) fn execute(args: &Args, out: &mut dyn Write) -> Result<Exit, Failure> {
    let ConfigArgs { path, options } = &args.config;
    driver::drive::<Gate>(path, options, Some(&args.verdict), out, |driver| {
        if path.is_dir() {
            let run = gate::open_with_own_test(path, &options.overrides()?)?;
            return judge(driver, &args.config, &run);
        }
        let root = load::assemble(config::read_file(path)?, path, &options.overrides()?)?;
        let mut config = load::of_tree::<Gate>(&root, path)?;
        // A cluster plays on from a tournament's games, which is how earlier releases stored its gates.
        if let Some(folder) = options.out.as_ref().filter(|_| !options.dry_run && !options.cluster)
            && let Some(run) = gate::open_with_config(folder, &config, &stored_run::harness())?
        {
            driver.keep_time(&config)?;
            return judge(driver, &args.config, &run);
        }
        if gate::has_open_bounds(&root) {
            choose_bounds(driver, &root, &mut config, options.out.as_deref())?;
        }
        driver.run::<Gate>(config)
    })
}

/// A gate that goes on with the games in `folder` keeps its bounds. A new one fits them to its time.
fn choose_bounds(
    driver: &mut Driver<'_>,
    root: &Node,
    config: &mut Config,
    folder: Option<&Path>,
) -> Result<(), Failure> {
    let deadline = driver.keep_time(config)?;
    if let Some(folder) = folder
        && let Some(kept) = gate::with_stored_bounds(root, config, folder)?
        && !Tournament::preview(folder, kept.clone(), &stored_run::harness(), &driver.stop)
            .is_ok_and(|preview| preview.progress.stored == 0)
    {
        *config = kept;
    } else if let Some(deadline) = deadline {
        match driver.pace::<Gate>(config, None, deadline) {
            Ok(pace) => gate::fit_bounds(root, config, pace.games_in(deadline.left()))?,
            // Opening the run meets the same fault, and records it as any gate does.
            Err(Error::BrokenEngine { .. }) => {}
            Err(error) => return Err(error.into()),
        }
    }
    Ok(())
}

/// Decides on the games of a tournament. The test is the run's own if `path` is its folder.
fn judge(driver: &mut Driver<'_>, args: &ConfigArgs, run: &Run) -> Result<Exit, Failure> {
    let ConfigArgs { path, options } = args;
    if options.replay_forfeits {
        let message = "--replay-forfeits: a gate on this folder plays nothing; give it to `run`";
        return Err(Failure::bad_input(message));
    }
    stored_run::warn_of_damage(run.damage());
    let (mut tables, gate) = Gate::read(run)?;
    // A config names today's engines, which must still play those games. With too few pairs there is
    // no verdict that a changed engine could falsify.
    if !path.is_dir() && !gate.lacks_pairs() {
        if run.folder.join(SUMMARY).exists() {
            warn_if_unwritable(driver::withdraw_verdict::<Gate>(&run.folder))?;
        }
        tables.warnings.extend(gate::check_engines_unchanged(
            run,
            options.threads.count(),
            &driver.stop,
        )?);
    }
    if let Some(folder) = options.out.as_ref().filter(|_| !options.dry_run) {
        let summary = tables::summary(&registry::report(run, &tables, &gate));
        warn_if_unwritable(write_summary(folder, &summary))?;
    }
    driver.finish(run, &tables, &gate)
}

/// Stored games may be in a folder that can only be read.
fn warn_if_unwritable(written: Result<(), Error>) -> Result<(), Error> {
    if let Err(error @ Error::Io { .. }) = &written {
        warn(error);
        return Ok(());
    }
    written
}
