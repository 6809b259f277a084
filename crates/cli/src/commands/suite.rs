use std::io::Write;
use std::path::{Path, PathBuf};

use kriegbench_experiments::suite::{CaseResult, Suite, report};
use kriegbench_game::Error;
use kriegbench_report::document::DocumentFormat;
use kriegbench_tournament::store::folder::MANIFEST;

use crate::exit::{Exit, Failure};
use crate::junit_file::JunitFile;
use crate::options::{OverrideArgs, Threads};
use crate::progress::Progress;
use crate::{folder, signals};

/// The files of --out.
const FILES: [(&str, DocumentFormat); 3] = [
    ("summary.md", DocumentFormat::Markdown),
    ("report.json", DocumentFormat::Json),
    ("report.html", DocumentFormat::Html),
];

/// Test what an engine attempts in moments of games, over many seeds
///
/// Each [[case]] holds what a player had heard, and the attempts that are best or to avoid.
/// `show --ply N --format case` prints one. Exits with 0 if all pass, and with 1 if any fails.
#[derive(clap::Args)]
#[command(after_help = "Example: kriegbench suite cases.toml --engine captain --junit suite.xml")]
pub(crate) struct Args {
    /// The file of cases in TOML or EPD, or - for TOML on standard input
    file: PathBuf,
    /// The engine, as in captain or command=./bot, or a name in --config
    #[arg(long, value_name = "SPEC")]
    engine: String,
    /// A config that has the engine
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// How often each case is put to the engine [default: 200]
    #[arg(long, value_name = "N")]
    seeds: Option<String>,
    /// The seed from which those are drawn [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<String>,
    #[command(flatten)]
    sets: OverrideArgs,
    #[command(flatten)]
    threads: Threads,
    /// A folder for summary.md, report.json and report.html
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Write a test case for each case as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Check the cases and the engine, and list the cases
    #[arg(long)]
    dry_run: bool,
    /// How to print the results
    #[arg(long, default_value = "table", ignore_case = true)]
    format: DocumentFormat,
}

pub(crate) fn execute(args: &Args, out: &mut dyn Write) -> Result<Exit, Failure> {
    let junit = if args.dry_run { None } else { args.junit.as_deref() };
    JunitFile::around(junit, "suite", &args.file, args.out.as_deref(), |junit| {
        let flags =
            [("--seeds", "seeds", args.seeds.as_deref()), ("--seed", "seed", args.seed.as_deref())];
        let overrides = args.sets.with_flags(&flags)?;
        let suite = Suite::load(&args.file, &args.engine, args.config.as_deref(), &overrides)?;
        let stop = signals::stop_flag()?;
        if args.dry_run {
            suite.check_engine(&stop)?;
            writeln!(out, "{}", report::title(&suite))?;
            suite.case_names().try_for_each(|name| writeln!(out, "  {name}"))?;
            return Ok(Exit::Done);
        }
        if let Some(folder) = &args.out {
            clear(folder)?;
        }
        suite.check_engine(&stop)?;
        let results =
            Progress::during("Putting the cases", || suite.run(args.threads.count(), &stop))?;
        junit.write(&report::junit(&suite, &results))?;
        report::write(&suite, &results, args.format, out)?;
        if let Some(folder) = &args.out {
            store(folder, &suite, &results)?;
        }
        Ok(if results.iter().all(|result| result.passes) { Exit::Done } else { Exit::Failed })
    })
}

/// Sees that the folder holds no earlier verdict however this ends.
fn clear(folder: &Path) -> Result<(), Failure> {
    if folder.join(MANIFEST).exists() {
        let message =
            format!("{}: it already holds a run; choose another folder", folder.display());
        return Err(Failure::bad_input(message));
    }
    Ok(folder::update(folder, |outputs| {
        FILES.iter().try_for_each(|(name, _)| outputs.check(name))?;
        FILES.iter().try_for_each(|(name, _)| outputs.remove(name))
    })?)
}

fn store(folder: &Path, suite: &Suite, results: &[CaseResult]) -> Result<(), Error> {
    folder::update(folder, |outputs| {
        FILES.iter().try_for_each(|&(name, format)| {
            outputs.write(name, |file| report::write(suite, results, format, file))
        })
    })
}
