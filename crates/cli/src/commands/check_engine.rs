use std::io::Write;
use std::time::Duration;

use kriegbench_external::Program;
use kriegbench_game::Variant;
use kriegbench_referee::RuleSet;

use crate::exit::{Exit, Failure};
use crate::tools::check_engine;
use crate::{options, signals};

/// Test an external engine against the protocol, and say what it gets wrong
#[derive(clap::Args)]
#[command(after_help = "Example: kriegbench check-engine -- python3 bot.py")]
pub(crate) struct Args {
    /// The variant [default: kriegspiel if the engine offers it, else orthodox]
    #[arg(long, ignore_case = true, value_parser = options::variants())]
    variant: Option<Variant>,
    /// The rule sets of Kriegspiel to check, with commas between them [default: all]
    #[arg(long, value_name = "NAME", value_delimiter = ',', ignore_case = true, value_parser = options::rule_sets())]
    rules: Vec<RuleSet>,
    /// The limit on any one wait
    #[arg(long, value_name = "N", default_value_t = 5000, value_parser = clap::value_parser!(u32).range(1..))]
    timeout_ms: u32,
    /// The engine's command line
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<String>,
}

pub(crate) fn execute(args: &Args, out: &mut dyn Write) -> Result<Exit, Failure> {
    let stop = signals::stop_flag()?;
    let program = Program {
        command: (&args.command[0]).into(),
        args: args.command[1..].to_vec(),
        timeout: Some(Duration::from_millis(args.timeout_ms.into())),
        ..Program::default()
    };

    let mut variant = args.variant;
    let mut rules = RuleSet::ALL;
    if !args.rules.is_empty() {
        rules = &args.rules;
        variant = variant.or(Some(Variant::Kriegspiel));
        if variant != Some(Variant::Kriegspiel) {
            return Err(Failure::bad_input("--rules is for the variant kriegspiel"));
        }
    }
    let passes = check_engine(program, variant, rules, &stop, out)?;
    Ok(if passes { Exit::Done } else { Exit::Failed })
}
