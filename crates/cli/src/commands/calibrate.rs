use std::io::Write;
use std::sync::atomic::Ordering;

use indicatif::HumanCount;
use kriegbench_report::calibration;
use kriegbench_tournament::{Config, LevelStatus};

use crate::exit::{Exit, Failure, tell};
use crate::{options, playing};

/// Find the settings that hit target ratings, and write them to levels.toml
///
/// Exits with 0 if every level is confirmed, 1 if a target is out of reach and 3 if the budget
/// came first. Run again on the same folder, it resumes.
#[derive(clap::Args)]
#[command(after_help = "Example: kriegbench calibrate configs/calibrate.toml")]
pub(crate) struct Args {
    #[command(flatten)]
    options: playing::Options,
}

pub(crate) fn execute(args: &Args, out: &mut impl Write) -> Result<Exit, Failure> {
    let given = &args.options;
    let config = Config::load_calibration(&given.config, &given.overrides()?)?;
    let (folder, stop) = (given.folder(&config), options::stop_on_signals()?);
    if given.dry_run {
        return given.preview(&folder, config, &stop, out);
    }
    let mut tournament = playing::open(&folder, config, &stop)?;
    let results = playing::play(&mut tournament, |tournament, meter| {
        tournament.calibrate(given.threads.count(), &stop, |games, standing| {
            meter.show_open_ended(format!(
                "{} games: {}",
                HumanCount(games),
                calibration::progress(standing)
            ));
        })
    })?;
    if stop.load(Ordering::Relaxed) {
        tell("Interrupted. The same command resumes the calibration.");
        return Ok(Exit::Interrupted);
    }
    tell(format_args!("The levels are in {}", folder.join("levels.toml").display()));
    let has = |status| {
        results
            .calibration
            .iter()
            .flat_map(|found| &found.levels)
            .any(|level| level.status == status)
    };
    let exit = match (has(LevelStatus::OutOfReach), has(LevelStatus::Undecided)) {
        (true, _) => Exit::Failed,
        (false, true) => Exit::Undecided,
        (false, false) => Exit::Done,
    };
    given.print(&results, tournament.run(), exit, out)
}
