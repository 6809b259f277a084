use std::io::Write;
use std::path::PathBuf;

use kriegbench_report::game::{self, Boards};

use crate::exit::{Exit, Failure};
use crate::options::{self, View};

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
    /// Leave out all that this side could not know
    #[arg(long, default_value = "referee", ignore_case = true)]
    view: View,
    /// How to print the game
    #[arg(long, default_value = "table", ignore_case = true)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Text
    Table,
}

pub(crate) fn execute(args: &Args, out: &mut impl Write) -> Result<Exit, Failure> {
    let run = options::open_run(&args.dir)?;
    let stored = run.game(&args.game)?;
    let story = match args.format {
        Format::Table => {
            game::story(&stored, &run.steps(&stored)?, args.view.viewer(), Boards::EachMove)
        }
    };
    let replay_line = game::replay_line(&run.fixture(&stored)?, &stored.record, run.harness());
    let fault = run
        .fault(&stored)
        .filter(|_| args.view.viewer().is_none())
        .map(|fault| format!("{fault}\n"))
        .unwrap_or_default();
    writeln!(out, "Game {}\n{story}\n\n{fault}{replay_line}", stored.id())?;
    Ok(Exit::Done)
}
