use std::io::Write;
use std::path::PathBuf;

use kriegbench_experiments::registry;
use kriegbench_report::messages;
use kriegbench_tournament::store;

use crate::exit::{Exit, Failure};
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
    writeln!(out, "{}", messages::merge(&merged, &merged.run.missing()?))?;
    Ok(Exit::Done)
}
