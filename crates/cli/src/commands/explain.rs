use std::io::Write;
use std::path::PathBuf;

use kriegbench_experiments::explain::engines::explain_named;
use kriegbench_experiments::explain::report;
use kriegbench_game::Variant;
use kriegbench_report::document::DocumentFormat;

use crate::exit::{Exit, Failure};
use crate::progress::Progress;
use crate::{options, stored_run};

/// Say how the play of two engines differs, by the true boards of a stored run
///
/// Compares material, hanging men, missed captures, attempts, beliefs and leads in each phase of the
/// game. It lists only the differences that chance does not explain. The page of
/// --format html has a chart of material, and opens each example at its ply.
#[derive(clap::Args)]
#[command(
    after_help = "Example: kriegbench explain results/quickstart --engine small --against large"
)]
pub(crate) struct Args {
    /// The run's folder
    dir: PathBuf,
    /// The engine to explain [default: a gate's candidate, a failed level, a tuned engine, or the first of two]
    #[arg(long, value_name = "NAME")]
    engine: Option<String>,
    /// The engine to compare it with [default: its usual opponent, or the anchor]
    #[arg(long, value_name = "NAME")]
    against: Option<String>,
    /// The variant [default: the first that both play]
    #[arg(long, ignore_case = true, value_parser = options::variants())]
    variant: Option<Variant>,
    /// Add the table of every measure in every phase. JSON and the page always have it
    #[arg(long)]
    all: bool,
    /// How to print it
    #[arg(long, default_value = "table", ignore_case = true)]
    format: DocumentFormat,
}

pub(crate) fn execute(args: &Args, out: &mut dyn Write) -> Result<Exit, Failure> {
    let progress = Progress::start("Comparing the play");
    let run = stored_run::open_run(&args.dir)?;
    let (engine, against) = (args.engine.as_deref(), args.against.as_deref());
    let explanation = explain_named(&run, engine, against, args.variant)?;
    drop(progress);
    report::write(&explanation, &run, args.format, args.all, out)?;
    Ok(Exit::Done)
}
