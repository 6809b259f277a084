use std::io::Write;
use std::path::PathBuf;

use kriegbench_board::Color;
use kriegbench_notation::Notation;
use kriegbench_report::game::{self, Boards};
use kriegbench_report::{html, messages};
use kriegbench_tournament::Run;
use kriegbench_tournament::analysis::beliefs;
use kriegbench_tournament::store::Entry;

use crate::exit::{Exit, Failure, warn};
use crate::options::{self, View};
use crate::progress::Progress;
use crate::signals;
use crate::stored_run::{self, TrustArgs};

/// Show a stored game, with boards, the referee's words and its replay line
#[derive(clap::Args)]
#[command(
    after_help = "Example: kriegbench show results/quickstart --game kriegspiel-0-1a2b3c4d5e6f --view white"
)]
pub(crate) struct Args {
    /// The run's folder
    dir: PathBuf,
    /// The game's id from `games`, or a part that no other id has. A run of one game needs none
    #[arg(long, value_name = "ID", allow_hyphen_values = true)]
    game: Option<String>,
    /// Show only the board after this ply. A page opens there, and a case asks for this ply
    #[arg(long, value_name = "N", required_if_eq("format", "case"))]
    ply: Option<u64>,
    /// Leave out all that this side could not know
    #[arg(long, default_value = "referee", ignore_case = true)]
    view: View,
    /// The notation of the moves
    #[arg(long, default_value = "san", ignore_case = true, value_parser = options::notations())]
    notation: Notation,
    /// In text and JSON, show what the Kriegspiel players believed. The page always does
    #[arg(long)]
    beliefs: bool,
    /// How to print the game
    #[arg(long, default_value = "table", ignore_case = true)]
    format: GameFormat,
    #[command(flatten)]
    engines: TrustArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum GameFormat {
    /// Text
    Table,
    /// One page that steps through the game
    Html,
    /// The game and each of its steps
    Json,
    /// A [[case]] for `suite`, with what the mover had heard
    Case,
}

fn only_game(run: &Run) -> Result<Entry, Failure> {
    let first = run.entries().next().filter(|_| run.journal.results.games() == 1).transpose()?;
    Ok(first.ok_or_else(|| run.refusal_of_id("name a game with --game"))?)
}

pub(crate) fn execute(args: &Args, out: &mut dyn Write) -> Result<Exit, Failure> {
    let has_beliefs = args.beliefs || matches!(args.format, GameFormat::Html);
    let run = if has_beliefs {
        args.engines.open_run(&args.dir)
    } else {
        stored_run::open_run(&args.dir)
    }?;
    let entry = match &args.game {
        Some(part) => run.find(part)?,
        None => only_game(&run)?,
    };
    let stored = &entry.game;
    if let (GameFormat::Case, Some(ply)) = (args.format, args.ply) {
        writeln!(out, "{}", game::case::case_of(&run, stored, ply, args.view.viewer())?)?;
        return Ok(Exit::Done);
    }
    let steps = run.steps(stored, args.notation)?;
    let plies = stored.record.plies();
    if let Some(ply) = args.ply.filter(|&ply| ply > plies) {
        return Err(Failure::bad_input(format!("--ply {ply}: the game has {plies} plies")));
    }
    let viewer = args.view.viewer();
    let stop = signals::stop_flag()?;
    let variant = stored.record.variant;
    let ask = || beliefs::beliefs(&run, stored, &steps, None, &stop);
    let all_beliefs =
        has_beliefs.then(|| Progress::during("Finding the beliefs", ask)).transpose()?;
    let beliefs =
        all_beliefs.as_ref().filter(|_| !variant.has_perfect_info()).map_or(&[][..], |all| all);
    if args.beliefs && variant.has_perfect_info() {
        warn(format_args!("nothing is hidden in {variant}, so there are no beliefs to show"));
    }
    // The whole transcript has these in its text.
    if !matches!(args.format, GameFormat::Table) || args.ply.is_some() {
        for (side, own) in Color::ALL.into_iter().zip(beliefs) {
            if own.blocker.is_some() && viewer != Some(!side) {
                messages::beliefs_warning(side, own).into_iter().for_each(warn);
            }
        }
    }
    if let (GameFormat::Html, Some(beliefs)) = (args.format, &all_beliefs) {
        writeln!(out, "{}", html::viewer(&run, &entry, &steps, beliefs, viewer, args.ply))?;
        return Ok(Exit::Done);
    }
    let scheduled = run.scheduled(stored)?;
    let replay_line = game::replay_line_in(&run, &scheduled, &stored.record);
    if matches!(args.format, GameFormat::Json) {
        if args.ply.is_some() {
            warn("--ply has no effect: the JSON has the whole game");
        }
        let json = game::json(stored, &steps, &scheduled.conditions, viewer, beliefs, &replay_line);
        writeln!(out, "{json}")?;
        return Ok(Exit::Done);
    }
    let transcript = match args.ply {
        Some(ply) => game::moment(stored, &steps, viewer, ply, beliefs),
        None => game::transcript(stored, &steps, viewer, Boards::EachMove, beliefs),
    };
    if game::blind_side(stored, viewer).is_some() {
        writeln!(out, "{transcript}")?;
        return Ok(Exit::Done);
    }
    writeln!(out, "Game {}\n{transcript}\n", stored.id())?;
    if let Some(fault) = run.fault(stored) {
        writeln!(out, "{fault}")?;
    }
    writeln!(out, "{replay_line}")?;
    Ok(Exit::Done)
}
