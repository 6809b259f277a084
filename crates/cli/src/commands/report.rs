use std::io::Write;
use std::path::PathBuf;

use kriegbench_report::tables;

use crate::exit::{Exit, Failure};
use crate::options::{self, TableFormat};

/// Print the tables of a stored run, finished or not
#[derive(clap::Args)]
#[command(after_help = "Example: kriegbench report results/quickstart --format markdown")]
pub(crate) struct Args {
    /// The run's folder
    dir: PathBuf,
    /// How to print the tables
    #[arg(long, default_value = "table", ignore_case = true)]
    format: TableFormat,
}

pub(crate) fn execute(args: &Args, out: &mut impl Write) -> Result<Exit, Failure> {
    let run = options::open_run(&args.dir)?;
    let results = run.tables()?;
    options::warn_beside(args.format, &results);
    tables::write(&results, Some(&run), args.format.into(), out)?;
    Ok(Exit::Done)
}
