use std::io::Write;
use std::sync::atomic::Ordering;

use indicatif::HumanCount;
use kriegbench_report::calibration;
use kriegbench_tournament::{Config, LevelStatus, experiments};

use crate::exit::{Exit, Failure, tell};
use crate::playing;
use crate::signals;

/// Find the settings that hit target ratings, and write them to levels.toml
///
/// Exits with 0 if every level is confirmed, 1 if a target is out of reach or two levels are one
/// engine, and 3 if the budget came first or the engines repeat their games. Run again on the same
/// folder, it resumes.
#[derive(clap::Args)]
#[command(after_help = "Example: kriegbench calibrate configs/calibrate.toml")]
pub(crate) struct Args {
    #[command(flatten)]
    options: playing::Options,
}

pub(crate) fn execute(args: &Args, out: &mut impl Write) -> Result<Exit, Failure> {
    let given = &args.options;
    let config = Config::load_calibration(&given.config, &given.overrides()?)?;
    let folder = given.folder(&config);
    let stop = signals::stop_flag()?;
    if given.dry_run {
        return given.preview(&folder, config, &stop, out);
    }
    let mut tournament = given.open(&folder, config, &stop)?;
    let results = playing::play(&mut tournament, |tournament, meter| {
        experiments::calibration::play(
            tournament,
            given.threads.count(),
            &stop,
            |games, standing| {
                let levels = calibration::progress(standing);
                meter.show_open_ended(format!("{} games: {levels}", HumanCount(games)));
            },
        )
    })?;
    if stop.load(Ordering::Relaxed) {
        tell("Interrupted. The same command resumes the calibration.");
        return Ok(Exit::Interrupted);
    }
    tell(format_args!("The levels are in {}", folder.join("levels.toml").display()));
    let levels = results.calibration.as_ref().map_or(&[][..], |found| &found.levels);
    let has = |status| levels.iter().any(|level| level.status == status);
    let exit = if has(LevelStatus::OutOfReach) {
        Exit::Failed
    } else if has(LevelStatus::Undecided) {
        Exit::Undecided
    } else if has(LevelStatus::Duplicate) {
        // Only now is it final: a search that goes on may yet set the levels apart.
        Exit::Failed
    } else {
        Exit::Done
    };
    given.print(&results, tournament.run(), exit, out)
}
