use std::io::Write;

use kriegbench_experiments::audit::Audit;
use kriegbench_experiments::calibrate::{AuditPlan, Calibration};
use kriegbench_experiments::{Experiment, load};
use kriegbench_tournament::analysis::Warning;
use kriegbench_tournament::{Config, config};

use crate::driver::{self, Driver, Played};
use crate::exit::{Exit, Failure};
use crate::experiment_args::ConfigArgs;
use crate::folder::write_reports;

/// Find the settings that give the ratings you want, and write them to levels.toml
///
/// The config names the setting and the ratings under `[calibrate]`. Exits with 0 if every level is confirmed, 1 if a target is out of reach or two levels are one
/// engine, and 3 if the budget came first or the engines repeat their games. Run again on the same
/// folder, it resumes.
#[derive(clap::Args)]
#[command(
    after_help = "Example: kriegbench init --bot node && kriegbench calibrate calibrate.toml"
)]
pub(crate) struct Args {
    #[command(flatten)]
    config: ConfigArgs,
    /// Then find the prepared lines that beat each confirmed level, and check that they keep their order against those lines
    #[arg(long)]
    audit: bool,
}

pub(crate) fn execute(args: &Args, out: &mut dyn Write) -> Result<Exit, Failure> {
    let ConfigArgs { path, options } = &args.config;
    driver::drive::<Calibration>(path, options, None, out, |driver| {
        let root = load::assemble(config::read_file(path)?, path, &options.overrides()?)?;
        let config = load::of_tree::<Calibration>(&root, path)?;
        if args.audit {
            let audits = AuditPlan::new(&root, &config)?;
            if !options.dry_run {
                return calibrate_and_audit(driver, config, &audits);
            }
        }
        driver.run::<Calibration>(config)
    })
}

fn calibrate_and_audit(
    driver: &mut Driver<'_>,
    config: Config,
    audits: &AuditPlan,
) -> Result<Exit, Failure> {
    let Played { tournament, tables, result } = driver.play::<Calibration>(config)?;
    let run = tournament.run();
    let unaudited = |exit| if exit == Exit::Done { Exit::Undecided } else { exit };
    if driver.is_out_of_time() {
        return driver.finish(run, &tables, &result).map(unaudited);
    }
    let mut is_audited = true;
    for (folder, config) in audits.configs(run, &result, &driver.stop)? {
        match driver.play_in::<Audit>(&folder, config) {
            Ok(played) if played.result.is_finished => {}
            Err(failure) if !driver.is_out_of_time() => return Err(failure),
            _ => {
                is_audited = false;
                break;
            }
        }
    }
    // The calibration reads its audits from their folders.
    let (mut tables, result) = Calibration::read(run)?;
    if !is_audited {
        tables
            .warnings
            .push(Warning::Other("the time ran out before all levels were audited".to_owned()));
    }
    write_reports(run, &tables, &result)?;
    let exit = driver.finish(run, &tables, &result)?;
    Ok(if is_audited { exit } else { unaudited(exit) })
}
