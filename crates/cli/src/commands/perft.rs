use std::io::Write;

use kriegbench_game::Variant;

use crate::exit::{Exit, Failure};
use crate::options;

/// Count the sequences of legal moves of a given length
#[derive(clap::Args)]
#[command(after_help = "Example: kriegbench perft 4 --fen '4k3/8/8/8/8/8/8/4K2R w K -'")]
pub(crate) struct Args {
    /// The length, in plies
    #[arg(value_parser = clap::value_parser!(u32).range(..=64))]
    depth: u32,
    /// The position [default: the start]
    #[arg(long)]
    fen: Option<String>,
    /// The variant
    #[arg(long, default_value = "orthodox", ignore_case = true, value_parser = options::variants())]
    variant: Variant,
}

pub(crate) fn execute(args: &Args, out: &mut dyn Write) -> Result<Exit, Failure> {
    let nodes = args.variant.game_loop().perft(args.fen.as_deref(), args.depth);
    let nodes = nodes
        .map_err(|reason| Failure::bad_input(format_args!("--fen is not a valid FEN: {reason}")))?;
    writeln!(out, "{nodes}")?;
    Ok(Exit::Done)
}
