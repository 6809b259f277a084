use std::io::{self, Write};

use kriegbench_referee::RuleSet;

use crate::exit::{Exit, Failure};
use crate::options;
use crate::tools::RefereeConsole;

/// Be a Kriegspiel referee: read a line, answer a line
///
/// `new` or `new FEN` starts a game and gets `ok`. An attempt (e2e4, e7e8q, any) gets the words of
/// its answer. A bad FEN gets `error` and the reason.
#[derive(clap::Args)]
#[command(after_help = "Example: printf 'new\\ne2e4\\nd7d5\\nany\\ne4d5\\n' | kriegbench referee")]
pub(crate) struct Args {
    /// The rule set
    #[arg(long, value_name = "NAME", default_value = "standard", ignore_case = true, value_parser = options::rule_sets())]
    rules: RuleSet,
    /// Plies without a capture or a pawn move that draw; 0 for no limit
    #[arg(long, value_name = "N", default_value_t = 100)]
    reversible_plies: u32,
}

pub(crate) fn execute(args: &Args, out: &mut dyn Write) -> Result<Exit, Failure> {
    let mut console = RefereeConsole::new(args.rules, args.reversible_plies);
    let served = console.serve(io::stdin().lock(), out);
    // A closed pipe must not hide a bad line.
    if console.has_bad_line {
        return Ok(Exit::BadInput);
    }
    served?;
    Ok(Exit::Done)
}
