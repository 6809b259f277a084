use std::io::Write;
use std::path::PathBuf;

use kriegbench_notation::Notation;
use kriegbench_report::game::{self, Boards};
use kriegbench_report::html;

use crate::exit::{Exit, Failure, warn};
use crate::options::{self, View};
use crate::signals;

/// Show a stored game, with boards, the referee's words and its replay line
#[derive(clap::Args)]
#[command(
    after_help = "Example: kriegbench show results/quickstart --game kriegspiel-0-1a2b3c4d5e6f --view white"
)]
pub(crate) struct Args {
    /// The run's folder
    dir: PathBuf,
    /// The game's id, from `export DIR games`
    #[arg(long, value_name = "ID")]
    game: String,
    /// Show only the board after this ply. A page opens there
    #[arg(long, value_name = "N")]
    ply: Option<u64>,
    /// Leave out all that this side could not know
    #[arg(long, default_value = "referee", ignore_case = true)]
    view: View,
    /// The notation of the moves
    #[arg(long, default_value = "san", ignore_case = true, value_parser = options::notations())]
    notation: Notation,
    /// In text, show what the Kriegspiel players believed. The page always does
    #[arg(long)]
    beliefs: bool,
    /// How to print the game
    #[arg(long, default_value = "table", ignore_case = true)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Text
    Table,
    /// One page that steps through the game
    Html,
}

pub(crate) fn execute(args: &Args, out: &mut impl Write) -> Result<Exit, Failure> {
    let run = options::open_run(&args.dir)?;
    let stored = run.game(&args.game)?;
    let steps = run.steps(&stored, args.notation)?;
    let plies = stored.record.plies();
    if let Some(ply) = args.ply.filter(|&ply| ply > plies) {
        return Err(Failure::new(
            Exit::BadInput,
            format!("--ply {ply}: the game has {plies} plies"),
        ));
    }
    let viewer = args.view.viewer();
    let stop = signals::stop_flag()?;
    if matches!(args.format, Format::Html) {
        let beliefs = run.beliefs(&stored, &steps, None, &stop)?;
        writeln!(out, "{}", html::viewer_at(&run, &stored, &steps, &beliefs, viewer, args.ply))?;
        return Ok(Exit::Done);
    }
    let variant = stored.record.variant;
    let mut beliefs = Vec::new();
    if args.beliefs && variant.is_open() {
        warn(format_args!("nothing is hidden in {variant}, so there are no beliefs to show"));
    } else if args.beliefs {
        beliefs = run.beliefs(&stored, &steps, None, &stop)?.into();
    }
    let transcript = match args.ply {
        Some(ply) => game::moment(&stored, &steps, viewer, ply, &beliefs),
        None => game::transcript(&stored, &steps, viewer, Boards::EachMove, &beliefs),
    };
    writeln!(out, "Game {}\n{transcript}\n", stored.id())?;
    if viewer.is_none()
        && let Some(fault) = run.fault(&stored)
    {
        writeln!(out, "{fault}")?;
    }
    writeln!(out, "{}", game::replay_line(&run.fixture(&stored)?, &stored.record, run.harness()))?;
    Ok(Exit::Done)
}
