use std::io::Write;

use indicatif::HumanCount;
use kriegbench_report::{guard, messages};
use kriegbench_stats::Verdict;
use kriegbench_tournament::experiments::StopReason;
use kriegbench_tournament::experiments::guard::{self as experiment, Guard};

use crate::exit::{Exit, Failure, tell};
use crate::junit_file::JunitFile;
use crate::verdict::{self, Test};
use crate::{playing, signals};

/// Check that all levels are still at their ratings, neither weaker nor stronger, and in order
///
/// Stops each level as soon as the games decide. Exits with 0 for a pass, 1 for a fail and 3 if the
/// games do not decide. With --dry-run, it only forecasts its length.
#[derive(clap::Args)]
#[command(after_help = "Example: kriegbench guard configs/guard.toml --junit guard.xml")]
pub(crate) struct Args {
    #[command(flatten)]
    config: playing::ConfigFile,
    #[command(flatten)]
    options: playing::Options,
    #[command(flatten)]
    verdict: verdict::Options,
}

const TEST: Test = Test { name: "guard", broken_summary: guard::broken_summary_file };

pub(crate) fn execute(args: &Args, out: &mut impl Write) -> Result<Exit, Failure> {
    let given = &args.options;
    let junit = if given.dry_run { None } else { args.verdict.junit.as_deref() };
    JunitFile::around(junit, "guard", &args.config.path, given.out.as_deref(), |junit| {
        let stop = signals::stop_flag()?;
        let config = experiment::config(&args.config.path, &given.overrides()?)?;
        let (before, pairs) = experiment::forecast(&config)?;
        tell(guard::forecast(&before, pairs));
        if given.dry_run {
            return given.preview(&given.next_folder(&config), config, &stop, out);
        }
        let folder = given.create_folder(&config)?;
        let mut tournament = TEST.open(&folder, config, given, &stop)?;
        let results = playing::play(&mut tournament, |tournament, meter| {
            experiment::play(tournament, given.threads.count(), &stop, |games, standing| {
                let levels = guard::progress(standing);
                meter.show_open_ended(format!("{} games: {levels}", HumanCount(games)));
            })
        });
        let results = results.inspect_err(|failure| TEST.leave_word(&folder, given, failure))?;
        let Some(found) = results.result::<Guard>() else {
            return Err(Failure::new(Exit::BadInput, "the run is not a guard"));
        };
        if let Some(error) = &found.error {
            return Err(Failure::new(Exit::Broke, error));
        }
        let fallback = match (found.stop_reason, args.verdict.fallback()) {
            (StopReason::Unfinished, _) => return Ok(TEST.interrupted(&folder)),
            // Repeated games are no reason to wave a level through.
            (StopReason::Repeats, Some(Verdict::Pass)) => None,
            (_, fallback) => fallback,
        };
        let run = tournament.run();
        junit.write(&guard::junit(found, run, fallback, &messages::warnings(&results)))?;
        let verdict = fallback.filter(|_| found.verdict == Verdict::Undecided);
        given.print(&results, run, verdict.unwrap_or(found.verdict).into(), out)
    })
}
