use std::io::Write;

use kriegbench_experiments::guard::Guard;
use kriegbench_experiments::load::load;

use crate::driver;
use crate::exit::{Exit, Failure};
use crate::play_args::{ConfigFile, PlayArgs, VerdictArgs};

/// Check that all levels are still at their ratings, neither weaker nor stronger, and in order
///
/// Stops each level as soon as the games decide. Exits with 0 for a pass, 1 for a fail and 3 if the
/// games do not decide. With --dry-run, it only forecasts its length.
#[derive(clap::Args)]
#[command(after_help = "Example: kriegbench guard configs/guard.toml --junit guard.xml")]
pub(crate) struct Args {
    #[command(flatten)]
    config: ConfigFile,
    #[command(flatten)]
    play: PlayArgs,
    #[command(flatten)]
    verdict: VerdictArgs,
}

pub(crate) fn execute(args: &Args, out: &mut dyn Write) -> Result<Exit, Failure> {
    let path = &args.config.path;
    driver::drive::<Guard>(path, &args.play, &args.verdict, out, |driver| {
        driver.run::<Guard>(load::<Guard>(path, &args.play.overrides()?)?)
    })
}
