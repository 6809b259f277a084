use std::io::Write;
use std::path::PathBuf;

use kriegbench_experiments::import::{self, Request, report};
use kriegbench_game::Variant;
use kriegbench_referee::RuleSet;

use crate::exit::{Exit, Failure, warn};
use crate::options::{self, OverrideArgs, TextOrJson};
use crate::progress::Progress;
use crate::{signals, stored_run};

/// Make a run of games that were played elsewhere, for show, export, report, explain and reproduce
///
/// Every attempt is put to the referee. A game that it disputes is reported with its place and left
/// out, the others are kept, and the exit code is 2.
#[derive(clap::Args)]
#[command(
    after_help = "Example: kriegbench import games.pgn --out results/site --engine Bot=captain"
)]
pub(crate) struct Args {
    /// PGN, lists of attempts or the JSON of kriegspiel.org, or - for standard input. They may be compressed
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The folder of the new run
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The variant of the games that have no Variant tag [default: detected]
    #[arg(long, ignore_case = true, value_parser = options::variants())]
    variant: Option<Variant>,
    /// The rule set of Kriegspiel games that name none [default: wild16 with announcements, else standard]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = options::rule_sets())]
    rules: Option<RuleSet>,
    /// The engine behind a player's name, so that it can be asked again. May be given for several
    #[arg(long = "engine", value_name = "NAME=SPEC", value_parser = options::assignment)]
    engines: Vec<(String, String)>,
    /// A config whose engines are the players of those names, and whose [rules] are assumed
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    sets: OverrideArgs,
    /// The encoding of the text, such as windows-1251 [default: UTF-8 or UTF-16, else a guess]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// How to print what was imported
    #[arg(long, default_value = "table", ignore_case = true)]
    format: TextOrJson,
}

pub(crate) fn execute(args: &Args, out: &mut dyn Write) -> Result<Exit, Failure> {
    let rules = args.rules.map(|rules| rules.name);
    let request = Request {
        files: &args.files,
        folder: &args.out,
        variant: args.variant.or(rules.map(|_| Variant::Kriegspiel)),
        encoding: args.encoding.as_deref(),
        config: args.config.as_deref(),
        overrides: &args.sets.with_flags(&[("--rules", "rules.referee", rules)])?,
        engines: &args.engines,
    };
    let mut exit = Exit::Done;
    let progress = Progress::start("Importing the games");
    let imported =
        import::import(&request, &stored_run::harness(), &*signals::stop_flag()?, |error| {
            exit = Failure::from(error).report();
        })?;
    drop(progress);
    imported.warnings.iter().for_each(warn);
    let text = match args.format {
        TextOrJson::Table => report::text(&imported, &args.out),
        TextOrJson::Json => report::json(&imported),
    };
    writeln!(out, "{text}")?;
    Ok(exit)
}
