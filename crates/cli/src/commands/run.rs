use std::io::Write;

use kriegbench_experiments::load::load;
use kriegbench_experiments::run::PlainTournament;

use crate::driver;
use crate::exit::{Exit, Failure};
use crate::experiment_args::ConfigArgs;

/// Play a tournament, and rate its engines
///
/// Run again on the same folder, it resumes the tournament, or extends it by more pairs, engines
/// or variants.
#[derive(clap::Args)]
#[command(after_help = "Example: kriegbench run kriegbench.toml --pairs 200")]
pub(crate) struct Args {
    #[command(flatten)]
    config: ConfigArgs,
    /// Play only every Nth pair, from the Ith on. `merge` joins the shards
    #[arg(long, value_name = "I/N")]
    shard: Option<String>,
    /// Play only the pairs from A up to B, counted from 0 and without B
    #[arg(long, value_name = "A..B")]
    pair_range: Option<String>,
}

pub(crate) fn execute(args: &Args, out: &mut dyn Write) -> Result<Exit, Failure> {
    let ConfigArgs { path, options } = &args.config;
    driver::drive::<PlainTournament>(path, options, None, out, |driver| {
        let config = load::<PlainTournament>(path, &options.overrides()?)?
            .with_part(args.shard.as_deref(), args.pair_range.as_deref())?;
        driver.run::<PlainTournament>(config)
    })
}
