use std::fs::File;
use std::io::{LineWriter, Write};
use std::path::PathBuf;
use std::sync::Arc;

use kriegbench_notation::Notation;
use kriegbench_referee::RuleSet;
use kriegbench_report::game::{self, Boards};
use kriegbench_tournament::{Config, Override, Run, Tournament, Variant};

use crate::exit::{Exit, Failure, tell, warn};
use crate::human::Human;
use crate::options::{self, Sets, TextOrJson};

/// Play one game from its seed, with no stored run
///
/// A SPEC is an engine's keys on one line (particles=64,probe_fee=20 or
/// command=stockfish,depth=5), a level (recruit, cadet, captain, colonel, general),
/// a baseline (random, recapture), a name in --config, or `human` to play yourself.
#[derive(clap::Args)]
#[command(
    after_help = "Example: kriegbench play --seed 7 --white particles=256,probe_fee=10 --black cadet"
)]
pub(crate) struct Args {
    /// The game's seed, as `export games` has it
    #[arg(long, value_name = "N|random", allow_negative_numbers = true)]
    seed: String,
    /// White's engine
    #[arg(long, value_name = "SPEC")]
    white: String,
    /// Black's engine
    #[arg(long, value_name = "SPEC")]
    black: String,
    /// The variant [default: kriegspiel, or the first in --config]
    #[arg(long, ignore_case = true, value_parser = options::variants())]
    variant: Option<Variant>,
    /// The referee's rule set [default: standard]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = options::rule_sets())]
    rules: Option<RuleSet>,
    /// The start position
    #[arg(long)]
    fen: Option<String>,
    /// Moves that are made for the players [default: 8 random plies in an open game without --fen or a human]
    #[arg(long, value_name = "MOVES")]
    opening: Option<String>,
    /// Plies without a capture or a pawn move that draw; 0 for no limit [default: 100]
    #[arg(long, value_name = "N")]
    reversible_plies: Option<String>,
    /// Whether the third occurrence of a position draws [default: true in open games]
    #[arg(long, value_name = "true|false")]
    repetition: Option<String>,
    /// Plies after which the game is drawn [default: 1000]
    #[arg(long, value_name = "N")]
    max_plies: Option<String>,
    /// Take engines, rules and openings from this tournament's file
    #[arg(long)]
    config: Option<PathBuf>,
    #[command(flatten)]
    sets: Sets,
    /// Exit with 1 unless the game has this digest
    #[arg(long, value_name = "DIGEST", value_parser = digest)]
    expect: Option<String>,
    /// Store the game in this folder, for `show` and `export`
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Write every line that is exchanged with external engines to this file
    #[arg(long, value_name = "FILE")]
    log_engine: Option<PathBuf>,
    /// How to print the game
    #[arg(long, default_value = "table", ignore_case = true)]
    format: TextOrJson,
}

fn digest(text: &str) -> Result<String, &'static str> {
    let is_digest = text.len() == 16 && text.chars().all(|mark| mark.is_ascii_hexdigit());
    is_digest
        .then(|| text.to_ascii_lowercase())
        .ok_or("a digest is 16 hexadecimal digits, as at the end of a replay line")
}

pub(crate) fn execute(args: &Args, out: &mut impl Write) -> Result<Exit, Failure> {
    let mut overrides = args.sets.with_flags(&[
        ("--seed", "seed", Some(&args.seed)),
        ("--variant", "variants", args.variant.map(Variant::name)),
        ("--rules", "rules.referee", args.rules.map(|rules| rules.name)),
        ("--fen", "rules.start_fen", args.fen.as_deref()),
        ("--opening", "openings.moves", args.opening.as_deref()),
        ("--reversible-plies", "rules.reversible_plies", args.reversible_plies.as_deref()),
        ("--repetition", "rules.repetition", args.repetition.as_deref()),
        ("--max-plies", "rules.max_plies", args.max_plies.as_deref()),
    ])?;
    // A person expects the usual start.
    if args.config.is_none()
        && [&args.white, &args.black].iter().any(|spec| spec.eq_ignore_ascii_case("human"))
    {
        overrides.insert(0, Override::new("human", "openings.random_plies", "0"));
    }
    let mut config =
        Config::of_one_game(args.config.as_deref(), [&args.white, &args.black], &overrides)?;
    let humans: Vec<String> = config
        .engines()
        .iter()
        .filter(|entrant| entrant.is_human())
        .map(|entrant| entrant.name.clone())
        .collect();
    for name in &humans {
        config = config.with_guest(name, Arc::new(Human::default()))?;
    }
    if let Some(folder) =
        args.out.as_ref().filter(|folder| !humans.is_empty() && Run::open(folder).is_ok())
    {
        return Err(Failure::new(
            Exit::BadInput,
            format_args!("{}: it already holds a run; choose another folder", folder.display()),
        ));
    }
    // While it waits for a person, Ctrl-C must end the process at once.
    let stop = if humans.is_empty() { options::stop_on_signals()? } else { Arc::default() };
    let (harness, fixture) = (options::harness(), config.one_game());
    let create = |path: &PathBuf| {
        let file = File::create(path).map_err(|error| {
            Failure::new(Exit::BadInput, format_args!("cannot write {}: {error}", path.display()))
        });
        file.map(LineWriter::new)
    };
    let played = config.play_one_game(&stop, args.log_engine.as_ref().map(create).transpose()?)?;
    played
        .record
        .fault()
        .iter()
        .for_each(|fault| warn(format_args!("an engine forfeited: {fault}")));
    let replay_line = game::replay_line(&fixture, &played.record, &harness);
    let text = match args.format {
        TextOrJson::Json => game::json(&played, &replay_line),
        TextOrJson::Table => {
            let story = game::story(
                &played,
                &played.record.steps(&fixture.conditions, Notation::San)?,
                None,
                Boards::Last,
                &[],
            );
            format!("{story}\n\n{replay_line}")
        }
    };
    let written = writeln!(out, "{text}").and_then(|()| out.flush());
    // After the game is printed, so that a failure here does not lose it.
    if let Some(folder) = &args.out {
        Tournament::store_one_game(folder, &config, &harness, &played)?;
        tell(format_args!("Stored as game {} in {}", played.id(), folder.display()));
    }

    let digest = played.record.digest();
    if let Some(expected) = args.expect.as_ref().filter(|expected| **expected != digest) {
        let message = format!(
            "this is not the expected game: its digest is {digest}, not {expected}.\nThis build is {harness}. \
             If the replay line names another engine revision, build the commit that it names. \
             Otherwise its seed, rules, settings or external engines are not the same, or the game had a clock."
        );
        return Err(Failure::new(Exit::Failed, message));
    }
    written?;
    Ok(Exit::Done)
}
