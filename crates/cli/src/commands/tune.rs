use std::io::Write;

use kriegbench_tournament::experiments::StopReason;
use kriegbench_tournament::experiments::tuning::{self, Tuning};

use crate::exit::{Exit, Failure, tell};
use crate::{playing, signals};

/// Find the best values of several settings at once, and write them to tuned.toml
///
/// Best is the strongest, the strongest within a cost, or the cheapest for a rating. The answer is
/// confirmed on fresh seeds. Exits with 1 if the cost or the rating is out of reach, and with 3 if the
/// engines repeat their games. Run again on the same folder, it resumes.
#[derive(clap::Args)]
#[command(after_help = "Example: kriegbench tune configs/tune.toml")]
pub(crate) struct Args {
    #[command(flatten)]
    config: playing::ConfigFile,
    #[command(flatten)]
    options: playing::Options,
}

pub(crate) fn execute(args: &Args, out: &mut impl Write) -> Result<Exit, Failure> {
    let given = &args.options;
    let config = tuning::config(&args.config.path, &given.overrides()?)?;
    let folder = given.folder(&config);
    let stop = signals::stop_flag()?;
    tuning::check_ranges(&config, &stop)?;
    if given.dry_run {
        return given.preview(&folder, config, &stop, out);
    }
    let budget = 2 * config.pairs();
    let mut tournament = given.open(&folder, config, &stop)?;
    let results = playing::play(&mut tournament, |tournament, meter| {
        meter.set_total(budget);
        tuning::play(tournament, given.threads.count(), &stop, |games, best| {
            meter.show(games, best)
        })
    })?;
    let exit = match results.result::<Tuning>().map(|found| (found.stop_reason, found.misses_goal))
    {
        Some((StopReason::Done, false)) => {
            tell(format_args!("The tuned engine is in {}", folder.join("tuned.toml").display()));
            Exit::Done
        }
        Some((StopReason::Done, true)) => Exit::Failed,
        Some((StopReason::Repeats, _)) => Exit::Undecided,
        _ => {
            tell("Interrupted. The same command resumes the tuning.");
            return Ok(Exit::Interrupted);
        }
    };
    given.print(&results, tournament.run(), exit, out)
}
