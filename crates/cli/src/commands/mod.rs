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

Play a tournament and read its results:
  init          Write a first config, or a whole bot  init --bot python
  run           Play a tournament, print its tables   run configs/quickstart.toml
  match         The same from fastchess's flags       match -engine cmd=a -engine cmd=b -each tc=10
  merge         Join the shards of a run              merge shard-1 shard-2 --out whole
  report        Print the tables of a stored run      report results/quickstart
  export        Write games as CSV or PGN             export results/quickstart pgn

Calibrate levels:
  tune          Find an engine's best settings        tune configs/tune.toml
  calibrate     Find settings for target ratings      calibrate configs/calibrate.toml
  audit         Find the lines that beat an engine    audit captain
  rate          Rate the games of PGN files           rate games.pgn --anchor base=2000
  stats         Statistics of bare counts             stats --counts 4,14,48,56,78

Catch regressions:
  diff          Show where a change alters the play   diff gate.toml
  gate          Pass or fail a candidate engine       gate configs/gate.toml
  guard         Check that no level has moved         guard configs/guard.toml
  suite         Test an engine on moments of games    suite cases.toml --engine captain
  explain       Say how two engines' play differs     explain results/gate-1
  history       Show strength by commit               history results

Reproduce a game:
  games         Find games of a stored run            games results/quickstart --sort upset
  show          Show a stored game, its replay line   show results/quickstart --game ID
  play          Play one game from its seed           play --seed 7 --white human --black cadet
  import        Make a run of games from elsewhere    import games.pgn --out results/site
  reproduce     Play stored games again and compare   reproduce results/quickstart

Work on an engine:
  engine        Be a UCI and Kriegspiel engine        engine general
  check-engine  Test an engine against the protocol   check-engine -- python3 docs/bot.py
  referee       Answer attempts, line by line         referee --rules wild16
  perft         Count the legal move sequences        perft 5

Other:
  convert       Change the notation of games          convert old.txt --to pgn
  schema        Print the JSON Schema of a config     schema > kriegbench.schema.json
  completions   Print completions for a shell         completions bash

Options:
{options}

`kriegbench COMMAND --help` tells more about a command.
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
