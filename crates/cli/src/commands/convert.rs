use std::io::Write;
use std::path::PathBuf;

use clap::builder::TypedValueParser;
use kriegbench_game::input::{self, Doubts};
use kriegbench_game::{Error, Variant};
use kriegbench_notation::Notation;
use kriegbench_notation::pgn::{self, PgnError, Target};

use crate::exit::{Exit, Failure, warn};
use crate::options;
use crate::progress::Progress;

/// Change the notation of games
///
/// All targets but pgn give one line a game; fen and gbr are of the final position. A bad game is
/// reported and left out, the others are still converted, and the exit code is 2.
#[derive(clap::Args)]
#[command(after_help = "Example: kriegbench convert games.pgn.gz --to uci")]
pub(crate) struct Args {
    /// PGN or bare moves, or - for standard input. It may be compressed
    file: PathBuf,
    /// What to write
    #[arg(long, ignore_case = true, value_parser = targets(&[]))]
    to: Target,
    /// The notation of the moves [default: detected]
    #[arg(long, ignore_case = true, value_parser = targets(&["fen", "gbr", "attempts"]))]
    from: Option<Target>,
    /// The variant of the games that have no Variant tag [default: orthodox]
    #[arg(long, ignore_case = true, value_parser = options::variants())]
    variant: Option<Variant>,
    /// The encoding of the text, such as windows-1251 [default: UTF-8 or UTF-16, else a guess]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
}

fn targets(left_out: &'static [&str]) -> impl TypedValueParser<Value = Target> {
    let notations =
        Notation::ALL.iter().map(|&notation| (notation.name(), Target::Moves(notation)));
    let others = [("fen", Target::Fen), ("gbr", Target::Gbr), ("attempts", Target::Attempts)];
    let all = [("pgn", Target::Pgn)].into_iter().chain(notations).chain(others);
    options::one_of(all.filter(|(name, _)| !left_out.contains(name)))
}

pub(crate) fn execute(args: &Args, out: &mut dyn Write) -> Result<Exit, Failure> {
    let path = &args.file;
    let mut games = input::games(path, args.encoding.as_deref())?;
    let progress = Progress::beside_output("Converting the games");
    let mut doubts = Doubts::default();
    let mut exit = Exit::Done;
    let mut has_game = false;
    for game in &mut games {
        has_game = true;
        match game.and_then(|game| convert(args, &game, &mut doubts)) {
            Ok(text) => out.write_all(text.as_bytes())?,
            Err(error) => exit = Failure::from(input::blame(path)(error)).report(),
        }
    }
    drop(progress);
    if !has_game {
        return Err(Error::refused(input::name_of(path), "the file holds no game").into());
    }
    games.warnings().into_iter().map(|warning| input::blame(path)(warning)).for_each(warn);
    doubts.warnings().for_each(warn);
    Ok(exit)
}

fn convert(args: &Args, game: &pgn::Game, doubts: &mut Doubts) -> Result<String, PgnError> {
    let from = if let Some(Target::Moves(notation)) = args.from { Some(notation) } else { None };
    let variant = Variant::of_game(game, args.variant)?;
    let mut text = String::new();
    variant.game_loop().rewrite(game, from, args.to, variant.tag(), &mut text)?;
    doubts.note_moves(&args.file, game);
    if args.to == Target::Attempts {
        doubts.note_attempts(&args.file, game, variant);
    }
    Ok(text)
}
