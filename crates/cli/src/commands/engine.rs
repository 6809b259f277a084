use std::io;

use crate::exit::{Exit, Failure};
use crate::tools::Server;

/// Be an engine on standard input and output: UCI, and Kriegspiel over UCI
///
/// It plays exactly the games that SPEC plays inside kriegbench, so one build can be set against
/// another.
#[derive(clap::Args)]
#[command(after_help = "Example: kriegbench engine particles=256,nodes=8000")]
pub(crate) struct Args {
    /// The built-in player's keys on one line, a level or a baseline
    #[arg(default_value = "builtin")]
    spec: String,
}

pub(crate) fn execute(args: &Args) -> Result<Exit, Failure> {
    kriegbench_external::serve(Server::new(&args.spec)?, io::stdin().lock(), io::stdout())?;
    Ok(Exit::Done)
}
