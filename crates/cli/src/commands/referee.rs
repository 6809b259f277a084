use std::io::{self, Write};

use kriegbench_referee::RuleSet;

use crate::exit::{Exit, Failure, tell, warn};
use crate::options;
use crate::tools::{ConsoleNotice, RefereeConsole};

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

pub(crate) fn execute(args: &Args, mut out: &mut dyn Write) -> Result<Exit, Failure> {
    let mut console = RefereeConsole::new(args.rules, args.reversible_plies);
    let mut exit = Exit::Done;
    let served = console.serve(io::stdin().lock(), &mut out, |notice| {
        let ConsoleNotice { line, is_error, message } = notice;
        if is_error {
            tell(format_args!("error: standard input, line {line}: {message}"));
            exit = Exit::BadInput;
        } else {
            warn(format_args!("standard input, line {line}: {message}"));
        }
    });
    // A closed pipe must not hide a bad line.
    if exit == Exit::Done {
        served?;
    }
    Ok(exit)
}
