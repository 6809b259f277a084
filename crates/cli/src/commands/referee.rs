use std::io::{self, BufRead, BufReader, Read, Write};

use kriegbench_referee::RuleSet;
use kriegbench_tournament::RefereeConsole;

use crate::exit::{Exit, Failure, tell, warn};
use crate::options;

const MAX_LINE_BYTES: u64 = 1 << 20;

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

pub(crate) fn execute(args: &Args, out: &mut impl Write) -> Result<Exit, Failure> {
    let mut console = RefereeConsole::new(args.rules, args.reversible_plies);
    let mut input = BufReader::new(io::stdin().lock());
    let (mut line, mut exit) = (Vec::new(), Exit::Done);
    for number in 1u64.. {
        // A program that waits for its answer must get it. A file of attempts need not, line by line.
        if !input.buffer().contains(&b'\n') {
            out.flush()?;
        }
        line.clear();
        let refuse = |reason: &str| {
            Failure::new(Exit::BadInput, format_args!("standard input, line {number}: {reason}"))
        };
        match input.by_ref().take(MAX_LINE_BYTES + 1).read_until(b'\n', &mut line) {
            Ok(0) => break,
            Ok(length) if length as u64 > MAX_LINE_BYTES => {
                return Err(refuse("a line has a limit of 1 MiB"));
            }
            Ok(_) if line.contains(&0) => {
                return Err(refuse("this is UTF-16 or binary; send UTF-8"));
            }
            Ok(_) => {}
            Err(error) => return Err(refuse(&error.to_string())),
        }
        match console.reply(&String::from_utf8_lossy(&line)) {
            Ok(words) => {
                writeln!(out, "{words}")?;
                // The answers have no word for a game that ends otherwise than by a move.
                if let Some(outcome) = console.outcome().filter(|_| !words.starts_with("moved")) {
                    warn(format_args!(
                        "standard input, line {number}: the game is over ({}); start another with `new`",
                        outcome.ending
                    ));
                }
            }
            Err(reason) => {
                writeln!(out, "error {reason}")?;
                tell(format_args!("error: standard input, line {number}: {reason}"));
                exit = Exit::BadInput;
            }
        }
    }
    Ok(exit)
}
