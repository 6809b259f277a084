use std::io::Write;
use std::path::PathBuf;

use kriegbench_experiments::diff::Diff;

use crate::driver;
use crate::exit::{Exit, Failure};
use crate::experiment_args::{ConfigArgs, VerdictArgs};

/// Show whether a new version plays differently from the old one, where, and after what
///
/// Takes the config of `gate`. Both engines play the same 200 games, or twice --pairs, against an opponent that steers
/// towards rare events, such as a double check. Exits with 0 if they make the same attempts, 1 if they
/// differ, 3 if the time runs out or an engine does not repeat its own play, and 4 if one breaks.
#[derive(clap::Args)]
#[command(after_help = "Example: kriegbench diff gate.toml")]
pub(crate) struct Args {
    #[command(flatten)]
    config: ConfigArgs,
    /// Write the verdict as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

pub(crate) fn execute(args: &Args, out: &mut dyn Write) -> Result<Exit, Failure> {
    let verdict = VerdictArgs { junit: args.junit.clone(), on_undecided: None };
    driver::run_file::<Diff>(&args.config, Some(&verdict), out)
}
