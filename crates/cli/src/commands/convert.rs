use std::io::Write;
use std::path::PathBuf;

use clap::builder::TypedValueParser;
use kriegbench_game::Variant;
use kriegbench_notation::Notation;
use kriegbench_notation::pgn::Target;

use crate::exit::{Exit, Failure, warn};
use crate::options;
use crate::tools::Converter;

/// Change the notation of games
///
/// All targets but pgn give one line a game; fen and gbr are of the final position. A bad game is
/// reported and left out, the others are still converted, and the exit code is 2.
#[derive(clap::Args)]
#[command(after_help = "Example: kriegbench convert games.pgn.gz --to uci")]
pub(crate) struct Args {
    /// PGN or bare moves, or - for standard input. It may be packed with gzip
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
    let from = if let Some(Target::Moves(notation)) = args.from { Some(notation) } else { None };
    let mut exit = Exit::Done;
    let encoding = args.encoding.as_deref();
    let mut games = Converter::open(&args.file, from, args.to, args.variant, encoding)?;
    for game in &mut games {
        match game {
            Ok(text) => out.write_all(text.as_bytes())?,
            Err(error) => exit = Failure::from(error).report(),
        }
    }
    for warning in games.warnings() {
        warn(warning);
    }
    Ok(exit)
}
