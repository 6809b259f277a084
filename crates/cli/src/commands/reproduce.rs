use std::io::Write;
use std::path::PathBuf;

use kriegbench_experiments::reproduce::{self, report};
use kriegbench_experiments::trust::{self, TrustOptions};
use kriegbench_report::game::stored_replay_line;

use crate::exit::{Exit, Failure, warn};
use crate::options::{OverrideArgs, Threads};
use crate::progress::Progress;
use crate::selection_args::SelectionArgs;
use crate::signals;
use crate::stored_run::{self, TrustArgs};

/// Play stored games again from their seeds, and compare every attempt
///
/// Exits with 0 if all are the same and 1 if any differs. Games of a changed or untrusted program, of a
/// later engine revision or with a clock are not played again: they are checked against the rules,
/// and the exit code is 3. In a game against a person, the engine gets the
/// person's stored attempts again.
#[derive(clap::Args)]
#[command(after_help = "Example: kriegbench reproduce results/quickstart")]
pub(crate) struct Args {
    /// The run's folder
    dir: PathBuf,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    sets: OverrideArgs,
    #[command(flatten)]
    engines: TrustArgs,
    #[command(flatten)]
    selection: SelectionArgs,
}

pub(crate) fn execute(args: &Args, out: &mut dyn Write) -> Result<Exit, Failure> {
    let as_stored = stored_run::open_run(&args.dir)?;
    let overrides = args.sets.overrides()?;
    let options =
        TrustOptions { overrides: &overrides, allows_changes: true, ..args.engines.options() };
    let run = trust::open(&args.dir, options)?;
    for warning in reproduce::unused_overrides(&run, &overrides) {
        warn(warning);
    }
    let progress = Progress::start(stored_run::READING);
    // Games are read well ahead of their play, so it is the play that counts.
    let selection = args.selection.select(&run, &|_, _| {})?;
    let (total, stop) = (selection.count()?, signals::stop_flag()?);
    let watch = |done| progress.count(done, total);
    let reproduction = reproduce::reproduce(&selection, args.threads.count(), &stop, watch)?;
    drop(progress);

    let mut lines = Vec::new();
    for difference in &reproduction.examples {
        let game = &difference.game;
        lines.push(format!("{} differs: {}", game.id(), difference.detail));
        lines.push(format!("  The stored game: {}", stored_replay_line(&as_stored, game)?));
    }
    lines.push(report::reproduction(&reproduction, run.harness(), &stored_run::harness()));
    lines.extend(report::commits(&reproduction, &as_stored));
    let exit = match reproduction.differing {
        0 if reproduction.blockers.is_empty() && reproduction.replayed > 0 => Exit::Done,
        0 => Exit::Undecided,
        _ => Exit::Failed,
    };
    writeln!(out, "{}", lines.join("\n"))?;
    Ok(exit)
}
