use std::io::Write;

use kriegbench_experiments::tune::Tuning;

use crate::driver;
use crate::exit::{Exit, Failure};
use crate::experiment_args::ConfigArgs;

/// Find the best values of several settings at once, and write them to tuned.toml
///
/// Best is the strongest, the strongest within a cost, or the cheapest for a rating. The answer is
/// confirmed on fresh seeds. Exits with 1 if the cost or the rating is out of reach, and with 3 if the
/// engines repeat their games. Run again on the same folder, it resumes.
#[derive(clap::Args)]
#[command(after_help = "Example: kriegbench tune tune.toml --time 10m")]
pub(crate) struct Args {
    #[command(flatten)]
    config: ConfigArgs,
}

pub(crate) fn execute(args: &Args, out: &mut dyn Write) -> Result<Exit, Failure> {
    driver::run_file::<Tuning>(&args.config, None, out)
}
