use std::io::Write;
use std::path::PathBuf;

use kriegbench_experiments::registry;
use kriegbench_report::{NextStep, messages};
use kriegbench_tournament::store;

use crate::exit::{Exit, Failure, suggest};
use crate::folder::write_reports;
use crate::progress::Progress;
use crate::{signals, stored_run};

/// Join the shards of a run
///
/// It may be repeated as more shards come in, and says which games are still missing.
#[derive(clap::Args)]
#[command(after_help = "Example: kriegbench merge shards/* --out results/whole")]
pub(crate) struct Args {
    /// The folders of the shards
    #[arg(required = true, value_name = "DIR")]
    shards: Vec<PathBuf>,
    /// The folder of the joined run
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub(crate) fn execute(args: &Args, out: &mut dyn Write) -> Result<Exit, Failure> {
    let progress = Progress::start("Merging the shards");
    let merged = store::merge(&args.shards, &args.out, &*signals::stop_flag()?)?;
    stored_run::warn_of_damage(&merged.damage);
    let (tables, result) = registry::read(&merged.run)?;
    write_reports(&merged.run, &tables, &*result)?;
    drop(progress);
    let missing = merged.run.missing()?;
    writeln!(out, "{}", messages::merge(&merged, &missing))?;
    let step = match missing.games {
        0 => NextStep::command("see the tables", "report", &args.out, ""),
        _ => NextStep::command("play the rest here", "run CONFIG --out", &args.out, ""),
    };
    suggest(&[step], out)?;
    Ok(Exit::Done)
}
