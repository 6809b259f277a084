//! The arguments that the experiments share.

use std::path::PathBuf;

use kriegbench_report::tables::ReportFormat;
use kriegbench_stats::Verdict;
use kriegbench_tournament::{ConfigError, Override};

use crate::options::{OverrideArgs, Threads};

/// The config that `init` writes, and that is read if no other is named.
pub(crate) const DEFAULT_CONFIG: &str = "kriegbench.toml";

#[derive(clap::Args)]
pub(crate) struct ConfigArgs {
    /// The TOML file, or - for standard input
    #[arg(value_name = "CONFIG", default_value = DEFAULT_CONFIG)]
    pub(crate) path: PathBuf,
    #[command(flatten)]
    pub(crate) options: ExperimentArgs,
}

#[derive(clap::Args)]
pub(crate) struct ExperimentArgs {
    /// The run's folder. Given again, the run resumes [default: results/NAME. Each diff, gate, guard and audit gets a new one]
    #[arg(long, value_name = "DIR")]
    pub(crate) out: Option<PathBuf>,
    /// The seed, in place of the config's
    #[arg(long, value_name = "N|random", allow_negative_numbers = true)]
    seed: Option<String>,
    /// Pairs of games, in place of the config's: for each pairing or audited line, or else the limit of all
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pairs: Option<String>,
    /// End within this time, such as 90s, 10m or 2h. What is not decided by then is undecided
    #[arg(long, value_name = "TIME", allow_hyphen_values = true)]
    time: Option<String>,
    #[command(flatten)]
    pub(crate) threads: Threads,
    #[command(flatten)]
    sets: OverrideArgs,
    /// Check the config and print what would be played, and with --time how long that takes. Write nothing
    #[arg(long)]
    pub(crate) dry_run: bool,
    /// For the Dask adapter: ask for games on standard output, and take them from standard input
    #[arg(long, hide = true)]
    pub(crate) cluster: bool,
    /// Play again the stored games that an engine forfeited
    #[arg(long, conflicts_with = "dry_run")]
    pub(crate) replay_forfeits: bool,
    /// How to print the result
    #[arg(long, default_value = "table", ignore_case = true)]
    pub(crate) format: ReportFormat,
}

impl ExperimentArgs {
    pub(crate) fn overrides(&self) -> Result<Vec<Override>, ConfigError> {
        self.overrides_with_pairs_as("pairs")
    }

    pub(crate) fn overrides_with_pairs_as(&self, key: &str) -> Result<Vec<Override>, ConfigError> {
        self.sets.with_flags(&[
            ("--seed", "seed", self.seed.as_deref()),
            ("--pairs", key, self.pairs.as_deref()),
            ("--time", "time", self.time.as_deref()),
        ])
    }
}

#[derive(clap::Args)]
pub(crate) struct VerdictArgs {
    /// Write the verdict as JUnit XML
    #[arg(long, value_name = "FILE")]
    pub(crate) junit: Option<PathBuf>,
    /// What a test that reaches its limit of pairs or of time counts as
    #[arg(long, value_name = "VERDICT", ignore_case = true)]
    pub(crate) on_undecided: Option<Fallback>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum Fallback {
    Pass,
    Fail,
}

impl From<Fallback> for Verdict {
    fn from(fallback: Fallback) -> Self {
        match fallback {
            Fallback::Pass => Self::Pass,
            Fallback::Fail => Self::Fail,
        }
    }
}
