use std::io::Write;
use std::path::PathBuf;

use kriegbench_experiments::history;
use kriegbench_report::document::DocumentFormat;

use crate::exit::{Exit, Failure};
use crate::progress::Progress;

/// Show strength by commit from stored gates and guards, and say when small losses have added up
#[derive(clap::Args)]
#[command(after_help = "Example: kriegbench history results --format html > history.html")]
pub(crate) struct Args {
    /// The folders of the runs, or folders that hold them
    #[arg(value_name = "DIR", required = true)]
    dirs: Vec<PathBuf>,
    /// How to print it
    #[arg(long, default_value = "table", ignore_case = true)]
    format: DocumentFormat,
}

pub(crate) fn execute(args: &Args, out: &mut dyn Write) -> Result<Exit, Failure> {
    let history = Progress::during("Reading the runs", || history::history(&args.dirs))?;
    history::report::write(&history, args.format, out)?;
    Ok(Exit::Done)
}
