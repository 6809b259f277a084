use std::io::Write;

use indicatif::HumanCount;
use kriegbench_report::messages;
use kriegbench_tournament::{Config, experiments};

use crate::exit::{Exit, Failure, tell};
use crate::playing;
use crate::signals;

/// Play a tournament and print its tables
///
/// Run again on the same folder, it resumes the tournament, or extends it by more pairs, engines
/// or variants.
#[derive(clap::Args)]
#[command(
    after_help = "Example: kriegbench run configs/quickstart.toml --pairs 100 --out results/longer"
)]
pub(crate) struct Args {
    #[command(flatten)]
    config: playing::ConfigFile,
    #[command(flatten)]
    options: playing::Options,
    /// Play only every Nth pair, from the Ith on. `merge` joins the shards
    #[arg(long, value_name = "I/N")]
    shard: Option<String>,
    /// Play only the pairs from A up to B, counted from 0 and without B
    #[arg(long, value_name = "A..B")]
    pair_range: Option<String>,
}

pub(crate) fn execute(args: &Args, out: &mut impl Write) -> Result<Exit, Failure> {
    let given = &args.options;
    let config = Config::load(&args.config.path, &given.overrides()?)?
        .with_part(args.shard.as_deref(), args.pair_range.as_deref())?;
    let folder = given.folder(&config);
    let stop = signals::stop_flag()?;
    if given.dry_run {
        return given.preview(&folder, config, &stop, out);
    }
    let mut tournament = given.open(&folder, config, &stop)?;
    let results = playing::play(&mut tournament, |tournament, meter| {
        experiments::tournament::play(tournament, given.threads.count(), &stop, |progress| {
            meter.show(progress.stored, &messages::running_score(progress))
        })
    })?;
    if let left @ 1.. = tournament.progress().total - tournament.progress().stored {
        tell(format_args!(
            "Interrupted with {} games to go. The same command resumes the run.",
            HumanCount(left)
        ));
        return Ok(Exit::Interrupted);
    }
    given.print(&results, tournament.run(), Exit::Done, out)
}
