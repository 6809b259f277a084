use std::fs::File;
use std::io::{LineWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use kriegbench_experiments::play::{self, LoneGame};
use kriegbench_game::Variant;
use kriegbench_notation::Notation;
use kriegbench_referee::RuleSet;
use kriegbench_report::game::{self, Boards};
use kriegbench_tournament::store::Commit;
use kriegbench_tournament::{Config, Override, Run};

use crate::exit::{Exit, Failure, tell, warn};
use crate::human::Human;
use crate::options::{self, OverrideArgs, TextOrJson};
use crate::{folder, signals, stored_run};

/// Play one game from its seed, with no stored run
///
/// A SPEC is an engine's keys on one line (particles=64,probe_fee=20 or
/// command=stockfish,depth=5), a level (novice, recruit, cadet, captain, colonel, general),
/// a baseline (random, recapture, evader, turtle), a name in --config, `driver` for the opponent of `diff`, or `human` to play yourself.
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
    /// Moves that are made for the players [default: 8 random plies in a perfect-information game without --fen or a human]
    #[arg(long, value_name = "MOVES")]
    opening: Option<String>,
    /// Plies without a capture or a pawn move that draw; 0 for no limit [default: 100]
    #[arg(long, value_name = "N")]
    reversible_plies: Option<String>,
    /// Whether the third occurrence of a position draws [default: true, but false in Kriegspiel]
    #[arg(long, value_name = "true|false")]
    repetition: Option<String>,
    /// Plies after which the game is drawn [default: 1000]
    #[arg(long, value_name = "N")]
    max_plies: Option<String>,
    /// Take engines, rules and openings from this tournament's file
    #[arg(long)]
    config: Option<PathBuf>,
    #[command(flatten)]
    sets: OverrideArgs,
    /// Exit with 1 unless the game has this digest
    #[arg(long, value_name = "DIGEST", value_parser = digest)]
    expect: Option<String>,
    /// The commit from which White's external engine played the expected game
    #[arg(long, value_name = "ID", requires = "expect", value_parser = commit_label)]
    white_commit: Option<String>,
    /// The same for Black's
    #[arg(long, value_name = "ID", requires = "expect", value_parser = commit_label)]
    black_commit: Option<String>,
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
    if !is_digest {
        return Err("a digest is 16 hexadecimal digits, as at the end of a replay line");
    }
    Ok(text.to_ascii_lowercase())
}

fn commit_label(text: &str) -> Result<String, &'static str> {
    let id = text.strip_suffix(Commit::DIRTY).unwrap_or(text);
    let is_id = id.chars().all(|mark| mark.is_ascii_hexdigit());
    is_id
        .then(|| text.to_ascii_lowercase())
        .ok_or("a commit is its hexadecimal id, as in a replay line")
}

impl Args {
    /// Which commits to check out, where the engines are not known to be at those that played.
    fn commit_advice(&self, commits: &[Option<Commit>; 2]) -> Vec<String> {
        let mut lines = Vec::new();
        let expected =
            [("White's engine", &self.white_commit), ("Black's engine", &self.black_commit)];
        for ((engine, then), now) in expected.into_iter().zip(commits) {
            let is_there = |then: &&String| {
                now.as_ref().is_some_and(|now| !now.dirty && now.id.starts_with(*then))
            };
            lines.extend(
                then.as_ref()
                    .filter(|then| !is_there(then))
                    .map(|then| Commit::advice(engine, then)),
            );
        }
        lines
    }

    fn config(&self) -> Result<Config, Failure> {
        let mut overrides = self.sets.with_flags(&[
            ("--seed", "seed", Some(&self.seed)),
            ("--variant", "variants", self.variant.map(Variant::name)),
            ("--rules", "rules.referee", self.rules.map(|rules| rules.name)),
            ("--fen", "rules.start_fen", self.fen.as_deref()),
            ("--opening", "openings.moves", self.opening.as_deref()),
            ("--reversible-plies", "rules.reversible_plies", self.reversible_plies.as_deref()),
            ("--repetition", "rules.repetition", self.repetition.as_deref()),
            ("--max-plies", "rules.max_plies", self.max_plies.as_deref()),
        ])?;
        let specs = [self.white.as_str(), self.black.as_str()];
        // A person expects the usual start.
        let has_human = specs.iter().any(|spec| spec.eq_ignore_ascii_case("human"));
        if self.config.is_none() && has_human {
            overrides.insert(0, Override::new("human", "openings.random_plies", "0"));
        }
        // Only a replay line has --expect.
        let read = if self.expect.is_some() { play::read_replay } else { play::read };
        let mut game = read(self.config.as_deref(), specs, &overrides)?;
        if let Some(folder) = &self.out {
            game.adopt_revisions(folder)?;
        }
        let LoneGame { mut config, warnings, .. } = game;
        for warning in warnings {
            warn(warning);
        }
        for engine in config.engines.clone() {
            if engine.is_human() {
                config = config.with_guest(&engine.name, Arc::new(Human::default()))?;
            }
        }
        Ok(config)
    }
}

pub(crate) fn execute(args: &Args, out: &mut dyn Write) -> Result<Exit, Failure> {
    let config = args.config()?;
    let has_human = config.engines.iter().any(|engine| engine.is_human());
    // A person cannot play the game again, so its folder is checked first.
    if has_human
        && let Some(folder) = &args.out
        && Run::open(folder).is_ok()
    {
        let message =
            format!("{}: it already holds a run; choose another folder", folder.display());
        return Err(Failure::bad_input(message));
    }
    // While it waits for a person, Ctrl-C must end the process at once.
    let stop = if has_human { Arc::default() } else { signals::stop_flag()? };
    let log = args.log_engine.as_deref().map(create_log).transpose()?;
    let scheduled = play::scheduled(&config);
    let commits = scheduled.engines.map(|engine| Commit::of_program(&engine.external()?.program));
    let advice = args.commit_advice(&commits);
    let played = play::play(&config, &stop, log).inspect_err(|_| advice.iter().for_each(tell))?;
    if let Some(fault) = &played.record.fault {
        warn(format_args!("an engine forfeited: {fault}"));
    }

    let harness = stored_run::harness();
    let commits = commits.each_ref().map(Option::as_ref);
    let replay_line = game::replay_line(&scheduled, &played.record, &harness, commits);
    let text = match args.format {
        TextOrJson::Json => game::summary_json(&played, &replay_line),
        TextOrJson::Table => {
            let steps = played.record.steps(&scheduled.conditions, Notation::San)?;
            let transcript = game::transcript(&played, &steps, None, Boards::Last, &[]);
            format!("{transcript}\n\n{replay_line}")
        }
    };
    writeln!(out, "{text}")?;
    out.flush()?;
    // After the game is printed, so that a failure here does not lose it.
    if let Some(folder) = &args.out {
        play::store(folder, &config, &harness, &played)?;
        tell(format_args!("Stored as game {} in {}", played.id(), folder.display()));
    }

    let digest = played.record.digest();
    if let Some(expected) = &args.expect
        && *expected != digest
    {
        let reasons = if advice.is_empty() {
            format!(
                "Its seed, rules, settings or external engines are not the same, or the game had a \
                 clock. This build is {harness}."
            )
        } else {
            advice.join("\n")
        };
        let message = format!(
            "this is not the expected game: its digest is {digest}, not {expected}.\n{reasons}"
        );
        return Err(Failure::new(Exit::Failed, message));
    }
    if args.expect.is_some() {
        tell("This is the expected game.");
    }
    Ok(Exit::Done)
}

fn create_log(path: &Path) -> Result<LineWriter<File>, Failure> {
    if !folder::is_empty_or_has(path, " > uci") {
        let message =
            format!("--log-engine {}: this is no log, and will not be replaced", path.display());
        return Err(Failure::bad_input(message));
    }
    let file = File::create(path).map_err(|error| {
        Failure::bad_input(format_args!("cannot write {}: {error}", path.display()))
    })?;
    Ok(LineWriter::new(file))
}
