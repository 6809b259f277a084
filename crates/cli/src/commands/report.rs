use std::io::Write;
use std::path::PathBuf;

use kriegbench_experiments::registry;
use kriegbench_report::tables::ReportFormat;

use crate::exit::{Exit, Failure};
use crate::progress::Progress;
use crate::stored_run;

/// Print all tables of a stored run, finished or not
#[derive(clap::Args)]
#[command(after_help = "Example: kriegbench report results/quickstart --format markdown")]
pub(crate) struct Args {
    /// The run's folder
    dir: PathBuf,
    /// How to print the tables
    #[arg(long, default_value = "table", ignore_case = true)]
    format: ReportFormat,
}

pub(crate) fn execute(args: &Args, out: &mut dyn Write) -> Result<Exit, Failure> {
    let progress = Progress::start(stored_run::READING);
    let run = stored_run::open_run(&args.dir)?;
    let (tables, result) = registry::read(&run)?;
    drop(progress);
    stored_run::print(&registry::report(&run, &tables, &*result), args.format, out)?;
    Ok(Exit::Done)
}
