//! One file for each command.

mod audit;
mod calibrate;
mod check_engine;
mod completions;
mod convert;
mod diff;
mod engine;
mod explain;
mod export;
pub(crate) mod fastchess;
mod games;
mod gate;
mod guard;
mod history;
mod import;
mod init;
mod merge;
mod perft;
mod play;
mod rate;
mod referee;
mod report;
mod reproduce;
mod run;
mod schema;
mod show;
mod stats;
mod suite;
mod tune;

use std::io::Write;
use std::sync::LazyLock;

use clap::{CommandFactory, Parser, Subcommand};

use crate::exit::{Exit, Failure};
use crate::stored_run;

const HELP: &str = "\
{about}

{usage-heading} {usage}

Start:
  init          Write a first config, or with --bot a whole bot
  run           Play a tournament, and rate its engines

Calibrate levels:
  calibrate     Find the settings that give the ratings you want

Reproduce a game:
  games         Find games of a run
  show          Show one, and the command that plays it again
  play          Play one game from its seed, or play an engine yourself

Catch regressions:
  diff          Did a change alter the play, and where?
  gate          Did it make the engine weaker?

More on levels:
  guard         Are all levels still at their ratings?
  tune          Which settings are the strongest?
  audit         Which prepared lines beat an engine?

More on regressions:
  explain       How does the play of two engines differ?
  suite         Does an engine still get these moments right?
  history       How has its strength changed from commit to commit?
  reproduce     Do stored games still come out the same?

More on runs:
  report        Print all tables of a run
  export        Write its games as CSV or PGN
  match         Play a tournament that is given in fastchess's flags
  merge         Join the parts of a run that several machines played
  import        Make a run of games that were played elsewhere
  rate          Rate the players of PGN files

Tools:
  check-engine  Test your engine against the protocol
  engine        Be the built-in engine, over UCI
  referee       Be a Kriegspiel referee, line by line
  convert       Change the notation of games
  stats         Give the Elo and the SPRT of bare counts
  perft         Count the sequences of legal moves
  schema        Print the JSON Schema of a config
  completions   Print completions for a shell

Options:
{options}

To begin: kriegbench init && kriegbench run
For a command's flags and an example: kriegbench COMMAND --help
Exit codes: 0 done, 1 a check failed, 2 bad input, 3 undecided, 4 the run broke, 130 interrupted.
";

static VERSION: LazyLock<String> = LazyLock::new(|| {
    let harness = stored_run::harness();
    let commit = harness.commit.map(|commit| format!(", commit {commit}")).unwrap_or_default();
    format!("{} (engine revision {}{commit})", harness.version, harness.engine_revision)
});

/// Seeded engine tournaments in Kriegspiel and chess
#[derive(Parser)]
#[command(name = "kriegbench", version = VERSION.as_str(), help_template = HELP)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    Run(run::Args),
    Report(report::Args),
    Export(export::Args),
    Games(games::Args),
    Play(play::Args),
    Show(show::Args),
    Reproduce(reproduce::Args),
    Match(fastchess::Args),
    Engine(engine::Args),
    CheckEngine(check_engine::Args),
    Referee(referee::Args),
    Perft(perft::Args),
    Calibrate(calibrate::Args),
    Tune(tune::Args),
    Diff(diff::Args),
    Gate(gate::Args),
    Guard(guard::Args),
    Explain(explain::Args),
    History(history::Args),
    Audit(audit::Args),
    Suite(suite::Args),
    Import(import::Args),
    Schema(schema::Args),
    Rate(rate::Args),
    Stats(stats::Args),
    Merge(merge::Args),
    Init(init::Args),
    Convert(convert::Args),
    Completions(completions::Args),
}

impl Command {
    pub(crate) fn execute(self, out: &mut dyn Write) -> Result<Exit, Failure> {
        match self {
            Self::Run(args) => run::execute(&args, out),
            Self::Report(args) => report::execute(&args, out),
            Self::Export(args) => export::execute(&args, out),
            Self::Games(args) => games::execute(&args, out),
            Self::Play(args) => play::execute(&args, out),
            Self::Show(args) => show::execute(&args, out),
            Self::Reproduce(args) => reproduce::execute(&args, out),
            Self::Match(args) => fastchess::execute(&args, out),
            Self::Engine(args) => engine::execute(&args),
            Self::CheckEngine(args) => check_engine::execute(&args, out),
            Self::Referee(args) => referee::execute(&args, out),
            Self::Perft(args) => perft::execute(&args, out),
            Self::Calibrate(args) => calibrate::execute(&args, out),
            Self::Tune(args) => tune::execute(&args, out),
            Self::Diff(args) => diff::execute(&args, out),
            Self::Gate(args) => gate::execute(&args, out),
            Self::Guard(args) => guard::execute(&args, out),
            Self::Explain(args) => explain::execute(&args, out),
            Self::History(args) => history::execute(&args, out),
            Self::Audit(args) => audit::execute(&args, out),
            Self::Suite(args) => suite::execute(&args, out),
            Self::Import(args) => import::execute(&args, out),
            Self::Schema(_) => schema::execute(out),
            Self::Rate(args) => rate::execute(&args, out),
            Self::Stats(args) => stats::execute(&args, out),
            Self::Merge(args) => merge::execute(&args, out),
            Self::Init(args) => init::execute(&args, out),
            Self::Convert(args) => convert::execute(&args, out),
            Self::Completions(args) => completions::execute(&args, Cli::command(), out),
        }
    }
}
