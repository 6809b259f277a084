//! Opening a stored run, and printing its report.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use kriegbench_experiments::trust::{self, TrustOptions};
use kriegbench_report::tables::{self, ReportFormat};
use kriegbench_report::{Report, messages};
use kriegbench_tournament::store::Damage;
use kriegbench_tournament::{Harness, Run};

use crate::exit::{Failure, warn};

/// What its progress calls the work on a stored run.
pub(crate) const READING: &str = "Reading the games";

/// The damaged places of a journal that are named. The rest are counted.
const MAX_DAMAGE_NOTES: usize = 10;

/// What lets a command start the external engines of a stored run.
#[derive(clap::Args)]
pub(crate) struct TrustArgs {
    /// Start the commands of a run that you did not make
    #[arg(long)]
    trust: bool,
    /// Take the run's external engines from this config
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

impl TrustArgs {
    pub(crate) fn options(&self) -> TrustOptions<'_> {
        TrustOptions {
            trusts: self.trust,
            config: self.config.as_deref(),
            ..TrustOptions::default()
        }
    }

    pub(crate) fn open_run(&self, folder: &Path) -> Result<Run, Failure> {
        let run = trust::open(folder, self.options())?;
        warn_of_damage(run.damage());
        Ok(run)
    }
}

/// This build.
pub(crate) fn harness() -> Harness {
    Harness { commit: option_env!("KRIEGBENCH_COMMIT").map(str::to_owned), ..Harness::default() }
}

pub(crate) fn open_run(folder: &Path) -> Result<Run, Failure> {
    let run = Run::open(folder)?;
    warn_of_damage(run.damage());
    Ok(run)
}

pub(crate) fn warn_of_damage(damage: &[Damage]) {
    for place in damage.iter().take(MAX_DAMAGE_NOTES) {
        warn(messages::damage(place));
    }
    if let Some(more @ 1..) = damage.len().checked_sub(MAX_DAMAGE_NOTES) {
        warn(format_args!("the journal is damaged in {more} more places"));
    }
}

pub(crate) fn print(
    report: &Report<'_>,
    format: ReportFormat,
    out: &mut dyn Write,
) -> io::Result<()> {
    // CSV has no place for warnings.
    if let ReportFormat::StandingsCsv = format {
        report.warnings().into_iter().for_each(warn);
    }
    tables::write(report, format, out)
}
