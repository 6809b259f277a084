use std::io::Write;
use std::path::PathBuf;

use kriegbench_notation::Notation;
use kriegbench_report::export::Export;
use kriegbench_report::pgn;

use crate::exit::{Exit, Failure, warn};
use crate::options::{self, View};
use crate::progress::Progress;
use crate::selection_args::SelectionArgs;
use crate::signals;
use crate::stored_run::{self, TrustArgs};

/// Write a run's games, attempts, announcements or beliefs as CSV, or its games as PGN
///
/// Rows hold no timings, so the same games give the same bytes.
#[derive(clap::Args)]
#[command(
    after_help = "Example: kriegbench export results/quickstart announcements --view white > white.csv"
)]
pub(crate) struct Args {
    /// The run's folder
    dir: PathBuf,
    #[arg(ignore_case = true)]
    what: What,
    /// Leave out all that this side could not know
    #[arg(long, default_value = "referee", ignore_case = true)]
    view: View,
    /// In PGN, the notation of the moves [default: san]
    #[arg(long, ignore_case = true, value_parser = options::notations())]
    notation: Option<Notation>,
    /// In PGN, give each move's score, depth and time, where the run has them
    #[arg(long)]
    annotations: bool,
    /// In PGN, tag Kriegspiel games [Variant "Kriegspiel"], which many chess programs refuse
    #[arg(long)]
    variant_tag: bool,
    #[command(flatten)]
    engines: TrustArgs,
    #[command(flatten)]
    selection: SelectionArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum What {
    /// One row for each game
    Games,
    /// One row for each answer in a Kriegspiel game
    Announcements,
    /// One row for each attempt, with its piece, capture, checks and position
    Attempts,
    /// One row for each ply, believer and square. The engines hear their games again
    Beliefs,
    /// Strict PGN
    Pgn,
}

pub(crate) fn execute(args: &Args, out: &mut dyn Write) -> Result<Exit, Failure> {
    let progress = Progress::beside_output(stored_run::READING);
    let run = match args.what {
        What::Beliefs => args.engines.open_run(&args.dir)?,
        _ => stored_run::open_run(&args.dir)?,
    };
    let watch = |done, total| progress.count(done, total);
    let selection = &args.selection.select(&run, &watch)?;
    let export = Export { selection, viewer: args.view.viewer() };
    let pgn_flags = [
        ("--notation", args.notation.is_some()),
        ("--annotations", args.annotations),
        ("--variant-tag", args.variant_tag),
    ];
    for (flag, is_given) in pgn_flags {
        if is_given && !matches!(args.what, What::Pgn) {
            warn(format_args!("{flag} has no effect: it is for `export DIR pgn`"));
        }
    }
    match args.what {
        What::Games => export.games(out)?,
        What::Announcements => {
            export.announcements(out)?;
            if let Some(only) = &selection.only
                && let variant = only.game.record.variant
                && variant.has_perfect_info()
            {
                warn(format_args!("a game of {variant} has no referee, and so no announcements"));
            }
        }
        What::Attempts => export.attempts(out)?,
        What::Beliefs => export.beliefs(&*signals::stop_flag()?, out)?.iter().for_each(warn),
        What::Pgn => {
            let style = pgn::Style {
                event: Some(run.config().name.clone()),
                is_annotated: args.annotations,
                tags_kriegspiel: args.variant_tag,
                ..Default::default()
            };
            export.pgn(args.notation.unwrap_or_default(), style, out)?;
        }
    }
    Ok(Exit::Done)
}
