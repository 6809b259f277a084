use std::io::Write;
use std::path::PathBuf;

use kriegbench_experiments::registry;
use kriegbench_report::export::{Export, list};

use crate::exit::{Exit, Failure};
use crate::progress::Progress;
use crate::selection_args::SelectionArgs;
use crate::stored_run;

/// Find games of a stored run, and list them
///
/// `show` opens one by its id, or by any part of the id that no other game has.
#[derive(clap::Args)]
#[command(
    after_help = "Example: kriegbench games results/quickstart --engine large --result loss --sort plies"
)]
pub(crate) struct Args {
    /// The run's folder
    dir: PathBuf,
    /// How to list them
    #[arg(long, default_value = "table", ignore_case = true)]
    format: ListFormat,
    #[command(flatten)]
    selection: SelectionArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ListFormat {
    /// Aligned text
    Table,
    /// The columns of `export games`
    Csv,
    /// An array with the same keys
    Json,
    /// One page with the list and the viewer, for up to 2,000 games
    Html,
}

pub(crate) fn execute(args: &Args, out: &mut dyn Write) -> Result<Exit, Failure> {
    let progress = match args.format {
        ListFormat::Csv | ListFormat::Json => Progress::beside_output(stored_run::READING),
        ListFormat::Table | ListFormat::Html => Progress::start(stored_run::READING),
    };
    let run = stored_run::open_run(&args.dir)?;
    let watch = |done, total| progress.count(done, total);
    let selection = &args.selection.select(&run, &watch)?;
    let export = Export { selection, viewer: None };
    let text = match args.format {
        ListFormat::Csv => return Ok(export.games(out).map(|()| Exit::Done)?),
        ListFormat::Json => return Ok(export.games_json(out).map(|()| Exit::Done)?),
        ListFormat::Table => list::table(selection, &registry::aliases(&run)?)?,
        ListFormat::Html => list::page(selection, registry::aliases(&run)?)?,
    };
    drop(progress);
    writeln!(out, "{text}")?;
    Ok(Exit::Done)
}
