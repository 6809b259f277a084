//! `kriegbench`: arguments in, calls down, exit code out.

mod commands;
mod exit;
mod meter;
mod options;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::commands::{export, perft, play, referee, report, reproduce, run, show};
use crate::exit::{Exit, Failure};

const HELP: &str = "\
{about}

{usage-heading} {usage}

Play a tournament and read its results:
  run        Play a tournament and print its tables  kriegbench run configs/quickstart.toml
  report     Print the tables of a stored run        kriegbench report results/quickstart
  export     Write games or announcements as CSV     kriegbench export results/quickstart games

Reproduce a game:
  play       Play one game from its seed             kriegbench play --seed 7 --white cadet --black random
  show       Show a stored game and its replay line  kriegbench show results/quickstart --game ID
  reproduce  Play stored games again and compare     kriegbench reproduce results/quickstart

Ask the rules:
  referee    Answer Kriegspiel attempts, line by line  echo e2e4 | kriegbench referee
  perft      Count the legal move sequences            kriegbench perft 5

Options:
{options}

`kriegbench COMMAND --help` tells more about a command.

Exit codes: 0 done, 1 a game differed, 2 bad input, 3 undecided, 4 the run broke, 130 interrupted.
";

/// Seeded engine tournaments in Kriegspiel and chess
#[derive(Parser)]
#[command(name = "kriegbench", version, help_template = HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Args),
    Report(report::Args),
    Export(export::Args),
    Play(play::Args),
    Show(show::Args),
    Reproduce(reproduce::Args),
    Referee(referee::Args),
    Perft(perft::Args),
}

impl Command {
    fn execute(self, out: &mut impl Write) -> Result<Exit, Failure> {
        match self {
            Self::Run(args) => run::execute(&args, out),
            Self::Report(args) => report::execute(&args, out),
            Self::Export(args) => export::execute(&args, out),
            Self::Play(args) => play::execute(&args, out),
            Self::Show(args) => show::execute(&args, out),
            Self::Reproduce(args) => reproduce::execute(&args, out),
            Self::Referee(args) => referee::execute(&args, out),
            Self::Perft(args) => perft::execute(&args, out),
        }
    }
}

fn main() -> ExitCode {
    let mut out = BufWriter::new(io::stdout().lock());
    let result = Cli::parse().command.execute(&mut out);
    let exit = result.unwrap_or_else(Failure::report);
    // A closed pipe does not turn a verdict into a success.
    let flushed = out.flush().map_or_else(|error| Failure::from(error).report(), |()| Exit::Done);
    ExitCode::from(if exit == Exit::Done { flushed } else { exit } as u8)
}
