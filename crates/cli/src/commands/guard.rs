use std::io::Write;

use kriegbench_experiments::guard::Guard;

use crate::driver;
use crate::exit::{Exit, Failure};
use crate::experiment_args::{ConfigArgs, VerdictArgs};

/// Check that all levels are still at their ratings, neither weaker nor stronger, and in order
///
/// The config needs the `anchor` of the calibration, and an `include` of its levels.toml. Exits with 0 for a pass, 1 for a fail and 3 if the
/// games do not decide. With --dry-run, it only forecasts its length.
#[derive(clap::Args)]
#[command(after_help = "Example: kriegbench guard guard.toml --junit guard.xml")]
pub(crate) struct Args {
    #[command(flatten)]
    config: ConfigArgs,
    #[command(flatten)]
    verdict: VerdictArgs,
}

pub(crate) fn execute(args: &Args, out: &mut dyn Write) -> Result<Exit, Failure> {
    driver::run_file::<Guard>(&args.config, Some(&args.verdict), out)
}
