use std::io::Write;
use std::sync::atomic::Ordering;

use indicatif::HumanCount;
use kriegbench_report::calibration;
use kriegbench_tournament::experiments::calibration::AuditPlan;
use kriegbench_tournament::{Config, LevelStatus, experiments};

use crate::commands::audit;
use crate::exit::{Exit, Failure, tell};
use crate::folder::write_reports;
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
    config: playing::ConfigFile,
    #[command(flatten)]
    options: playing::Options,
    /// Then audit each confirmed level, and compare their order against a raider with their ratings
    #[arg(long)]
    audit: bool,
}

pub(crate) fn execute(args: &Args, out: &mut impl Write) -> Result<Exit, Failure> {
    let given = &args.options;
    let overrides = given.overrides()?;
    let (config, audit_plan) = if args.audit {
        AuditPlan::load(&args.config.path, &overrides).map(|(config, plan)| (config, Some(plan)))?
    } else {
        (Config::load_calibration(&args.config.path, &overrides)?, None)
    };
    let folder = given.folder(&config);
    let stop = signals::stop_flag()?;
    if given.dry_run {
        return given.preview(&folder, config, &stop, out);
    }
    let mut tournament = given.open(&folder, config, &stop)?;
    let mut results = playing::play(&mut tournament, |tournament, meter| {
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
    if let (Some(plan), Some(found)) = (&audit_plan, &results.calibration) {
        let run = tournament.run();
        for (folder, config) in plan.configs(run, found, &stop)? {
            experiments::audit::check_same_search(&folder, &config)?;
            audit::play(&mut given.open(&folder, config, &stop)?, given, &stop)?;
        }
        results = run.tables()?;
        write_reports(&results, run)?;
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
