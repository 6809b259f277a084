use std::io::Write;
use std::path::{Path, PathBuf};

use kriegbench_experiments::audit::{Audit, request};
use kriegbench_referee::RuleSet;
use kriegbench_tournament::{Config, ConfigError, Override};

use crate::exit::{Exit, Failure};
use crate::experiment_args::{ExperimentArgs, VerdictArgs};
use crate::{driver, options};

/// Find the prepared lines of Kriegspiel that beat an engine, as a person would
///
/// Also measures how it plays won endings, and how predictable it is. Exits with 1 if opening with a line
/// gains more than --max-gain, or if the engine throws away a won ending. Exits with 3 if a line seems to
/// gain that much but the games are too few, and otherwise with 0. The same command with --out resumes.
#[derive(clap::Args)]
#[command(after_help = "Example: kriegbench audit captain --out results/captain")]
pub(crate) struct Args {
    /// The engine, as in captain or particles=16,probe_fee=0, or a name in --config. Or a TOML file with `[audit]`
    #[arg(required_unless_present = "config")]
    spec: Option<String>,
    /// A config, for its engines, its rules and its `[audit]`
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The rule set [default: standard]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = options::rule_sets())]
    rules: Option<RuleSet>,
    /// The Elo that a line may gain over playing without it [default: 100]
    #[arg(long, value_name = "ELO", allow_negative_numbers = true)]
    max_gain: Option<String>,
    /// How long to search, from 1 to 100 [default: 10]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    effort: Option<String>,
    /// Who plays on where a line ends [default: the engine if it can, or else the nearest level]
    #[arg(long, value_name = "SPEC")]
    finisher: Option<String>,
    /// Write the verdict on each line as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    experiment: ExperimentArgs,
}

impl Args {
    /// The config's file and the engine, of which SPEC may be either.
    fn file_and_engine(&self) -> (Option<&Path>, Option<&str>) {
        match (&self.config, self.spec.as_deref()) {
            (None, Some(text))
                if text == "-" || (text.ends_with(".toml") && !text.contains('=')) =>
            {
                (Some(Path::new(text)), None)
            }
            (file, engine) => (file.as_deref(), engine),
        }
    }

    fn config(&self) -> Result<Config, ConfigError> {
        let mut overrides = self.experiment.overrides_with_pairs_as("audit.games")?;
        for (flag, key, value) in [
            ("--rules", "rules.referee", self.rules.map(|rules| rules.name)),
            ("--max-gain", "audit.max_gain", self.max_gain.as_deref()),
            ("--effort", "audit.effort", self.effort.as_deref()),
        ] {
            overrides.extend(value.map(|value| Override::new(flag, key, value)));
        }
        let (file, engine) = self.file_and_engine();
        request::config(file, engine, self.finisher.as_deref(), &overrides)
    }
}

pub(crate) fn execute(args: &Args, out: &mut dyn Write) -> Result<Exit, Failure> {
    let path = args.file_and_engine().0.unwrap_or(Path::new("audit"));
    let verdict = VerdictArgs { junit: args.junit.clone(), on_undecided: None };
    driver::drive::<Audit>(path, &args.experiment, Some(&verdict), out, |driver| {
        driver.run::<Audit>(args.config()?)
    })
}
