use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use kriegbench_referee::RuleSet;
use kriegbench_report::messages;
use kriegbench_tournament::experiments::audit::{self, Audit};
use kriegbench_tournament::{Config, ConfigError, Override, Tables, Tournament};

use crate::exit::{Exit, Failure, tell};
use crate::junit_file::JunitFile;
use crate::{options, playing, signals};

/// Find the fixed lines of Kriegspiel that beat an engine, as a person would
///
/// Also measures how it plays the basic mates, and how predictable it is. Exits with 1 if a line
/// gains more than --max-gain over par, with 3 if one seems to but the games do not show it, and
/// otherwise with 0. Run again with --out on the same folder, it resumes.
#[derive(clap::Args)]
#[command(after_help = "Example: kriegbench audit captain --out results/captain")]
pub(crate) struct Args {
    /// The engine: its keys on one line, a level or a name in --config. Or a TOML file with `[audit]`
    #[arg(required_unless_present = "config")]
    spec: Option<String>,
    /// A config, for its engines, its rules and its `[audit]`
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The rule set [default: standard]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = options::rule_sets())]
    rules: Option<RuleSet>,
    /// The Elo over par that a line may gain [default: 100]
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
    options: playing::Options,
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
        let mut overrides = self.options.overrides_with_pairs_as("audit.games")?;
        for (flag, key, value) in [
            ("--rules", "rules.referee", self.rules.map(|rules| rules.name)),
            ("--max-gain", "audit.max_gain", self.max_gain.as_deref()),
            ("--effort", "audit.effort", self.effort.as_deref()),
        ] {
            overrides.extend(value.map(|value| Override::new(flag, key, value)));
        }
        let (file, engine) = self.file_and_engine();
        audit::config(file, engine, self.finisher.as_deref(), &overrides)
    }
}

pub(crate) fn execute(args: &Args, out: &mut impl Write) -> Result<Exit, Failure> {
    let given = &args.options;
    let junit = if given.dry_run { None } else { args.junit.as_deref() };
    let suite = args.file_and_engine().0.unwrap_or(Path::new("audit"));
    JunitFile::around(junit, "audit", suite, given.out.as_deref(), |junit| {
        let stop = signals::stop_flag()?;
        let config = args.config()?;
        if given.dry_run {
            return given.preview(&given.next_folder(&config), config, &stop, out);
        }
        let folder = given.create_folder(&config)?;
        audit::check_same_search(&folder, &config)?;
        let opened = given.open(&folder, config, &stop);
        let mut tournament = opened.inspect_err(|_| given.remove_unused(&folder))?;
        let results = play(&mut tournament, given, &stop).inspect_err(|failure| {
            if failure.exit() == Exit::Interrupted {
                tell(format_args!("Interrupted. To resume, add --out {}", folder.display()));
            }
        })?;
        let Some(found) = results.result::<Audit>() else {
            return Err(Failure::new(Exit::BadInput, "the run is not an audit"));
        };
        let warnings = messages::warnings(&results);
        junit.write(&kriegbench_report::audit::junit(found, tournament.run(), &warnings))?;
        given.print(&results, tournament.run(), found.verdict().into(), out)
    })
}

/// Plays what the audit of `tournament` still lacks, and writes its files.
pub(crate) fn play(
    tournament: &mut Tournament,
    given: &playing::Options,
    stop: &AtomicBool,
) -> Result<Tables, Failure> {
    let threads = given.threads.count();
    playing::play(tournament, |tournament, meter| {
        audit::play(tournament, threads, stop, |progress| {
            meter.show_phase(progress.phase, progress.share);
        })
    })
}
