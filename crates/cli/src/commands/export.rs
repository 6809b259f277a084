use std::io::Write;
use std::path::PathBuf;

use kriegbench_notation::Notation;
use kriegbench_report::export::{Announcements, Games};

use kriegbench_report::pgn;

use crate::exit::{Exit, Failure, warn};
use crate::options::{self, View};

/// Write a run's games, or all that the referee announced, as CSV or PGN
///
/// Rows come in schedule order and hold no timings, so the same games give the same bytes.
#[derive(clap::Args)]
#[command(
    after_help = "Example: kriegbench export results/quickstart announcements --view white > white.csv"
)]
pub(crate) struct Args {
    /// The run's folder
    dir: PathBuf,
    #[arg(ignore_case = true)]
    what: What,
    /// Only the game with this id
    #[arg(long, value_name = "ID")]
    game: Option<String>,
    /// Leave out all that this side could not know
    #[arg(long, default_value = "referee", ignore_case = true)]
    view: View,
    /// In PGN, the notation of the moves
    #[arg(long, default_value = "san", ignore_case = true, value_parser = options::notations())]
    notation: Notation,
    /// In PGN, give each move's score, depth and time, where the run has them
    #[arg(long)]
    annotations: bool,
    /// In PGN, tag Kriegspiel games [Variant "Kriegspiel"], which many chess programs refuse
    #[arg(long)]
    variant_tag: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum What {
    /// One row for each game
    Games,
    /// One row for each answer in a Kriegspiel game
    Announcements,
    /// Strict PGN
    Pgn,
}

pub(crate) fn execute(args: &Args, out: &mut impl Write) -> Result<Exit, Failure> {
    let run = options::open_run(&args.dir)?;
    let games = run.select(args.game.as_deref())?;
    match args.what {
        What::Games => {
            let mut rows = Games::new(out)?;
            for game in games {
                let game = game?;
                match args.view.viewer() {
                    Some(viewer) => rows.write_as_seen(
                        &game,
                        &run.steps(&game, Notation::Uci)?,
                        viewer,
                        &run.fixture(&game)?.conditions,
                    )?,
                    None => rows.write(&game)?,
                }
            }
            rows.finish()?;
        }
        What::Pgn => {
            // Before any game is written, so that nobody is left with half a file.
            for conditions in run.config().conditions().iter().filter(|_| args.game.is_none()) {
                conditions.variant.check_notation(args.notation)?;
            }
            let mut style = pgn::Style::default();
            (style.event, style.viewer) =
                (Some(run.config().name().to_owned()), args.view.viewer());
            (style.is_annotated, style.tags_kriegspiel) = (args.annotations, args.variant_tag);
            for game in games {
                let game = game?;
                write!(
                    out,
                    "{}",
                    pgn::game(
                        &game,
                        &run.steps(&game, args.notation)?,
                        &run.fixture(&game)?.conditions,
                        &style
                    )
                )?;
            }
        }
        What::Announcements => {
            let mut rows = Announcements::new(out)?;
            for game in games {
                let game = game?;
                if !game.record.variant.is_open() {
                    rows.write(&game, &run.steps(&game, Notation::Uci)?, args.view.viewer())?;
                } else if args.game.is_some() {
                    warn(format_args!(
                        "a game of {} has no referee, and so no announcements",
                        game.record.variant
                    ));
                }
            }
            rows.finish()?;
        }
    }
    Ok(Exit::Done)
}
