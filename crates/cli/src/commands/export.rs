use std::io::Write;
use std::path::PathBuf;

use kriegbench_report::export::{Announcements, Games};

use crate::exit::{Exit, Failure};
use crate::options::{self, View};

/// Write a run's games, or all that the referee announced, as CSV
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
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum What {
    /// One row for each game
    Games,
    /// One row for each answer in a Kriegspiel game
    Announcements,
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
                    Some(viewer) => rows.write_as_seen(&game, &run.steps(&game)?, viewer)?,
                    None => rows.write(&game)?,
                }
            }
            rows.finish()?;
        }
        What::Announcements => {
            let mut rows = Announcements::new(out)?;
            for game in games {
                let game = game?;
                if !game.record.variant.is_open() {
                    rows.write(&game, &run.steps(&game)?, args.view.viewer())?;
                }
            }
            rows.finish()?;
        }
    }
    Ok(Exit::Done)
}
