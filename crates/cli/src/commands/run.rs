use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use indicatif::HumanCount;
use kriegbench_report::{notes, tables};
use kriegbench_tournament::{Config, Tournament};
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::exit::{Exit, Failure, tell, warn};
use crate::meter::Meter;
use crate::options::{self, Sets, TableFormat, Threads};

/// Play a tournament and print its tables
///
/// Run again on the same folder, it resumes the tournament, or extends it by more pairs, engines
/// or variants.
#[derive(clap::Args)]
#[command(
    after_help = "Example: kriegbench run configs/quickstart.toml --pairs 100 --out results/longer"
)]
pub(crate) struct Args {
    /// The tournament's TOML file, or - for standard input
    config: PathBuf,
    /// The run's folder [default: results/NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The tournament's seed, in place of the config's
    #[arg(long, value_name = "N|random", allow_negative_numbers = true)]
    seed: Option<String>,
    /// Pairs of games for each pairing and variant, in place of the config's
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pairs: Option<String>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    sets: Sets,
    /// Check the config and print what would be played. Write nothing
    #[arg(long)]
    dry_run: bool,
    /// How to print the tables
    #[arg(long, default_value = "table", ignore_case = true)]
    format: TableFormat,
}

pub(crate) fn execute(args: &Args, out: &mut impl Write) -> Result<Exit, Failure> {
    let flags =
        [("--seed", "seed", args.seed.as_deref()), ("--pairs", "pairs", args.pairs.as_deref())];
    let config = Config::load(&args.config, &args.sets.with_flags(&flags)?)?;
    let folder =
        args.out.clone().unwrap_or_else(|| Path::new("results").join(config.folder_name()));
    config.twins().iter().map(notes::caveat).for_each(warn);
    if args.dry_run {
        let (config, progress) = Tournament::preview(&folder, config, &options::harness())?;
        writeln!(out, "{}", notes::plan(&config, &progress))?;
        return Ok(Exit::Done);
    }

    let stop = stop_on_signals()?;
    let mut tournament = Tournament::open(&folder, config, &options::harness())?;
    options::warn_of_damage(tournament.run());
    tell(notes::headline(tournament.run().config()));
    let (reused, total) = (tournament.progress().stored, tournament.progress().total);
    let mut meter = Meter::new(reused, total);
    tournament.play(args.threads.count(), &stop, |progress| {
        meter.show(progress.stored, &notes::running_score(progress))
    })?;
    let (stored, seconds) = (tournament.progress().stored, meter.elapsed().as_secs_f64());
    drop(meter);
    tell(format_args!(
        "Played {} games in {seconds:.1} s and reused {reused}. The run is in {}",
        stored - reused,
        folder.display()
    ));

    let results = tournament.run().tables()?;
    for &(name, format) in tables::DERIVED_FILES {
        let mut contents = Vec::new();
        tables::write(&results, format, &mut contents)?;
        tournament.run().write_derived(name, &contents)?;
    }
    if stored < total {
        tell(format_args!(
            "Interrupted with {} games to go. The same command resumes the run.",
            HumanCount(total - stored)
        ));
        return Ok(Exit::Interrupted);
    }
    tables::write(&results, args.format.into(), out)?;
    Ok(Exit::Done)
}

/// A flag that Ctrl-C sets. A second Ctrl-C ends the process at once.
fn stop_on_signals() -> Result<Arc<AtomicBool>, Failure> {
    let stop = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_conditional_shutdown(
            signal,
            Exit::Interrupted as i32,
            stop.clone(),
        )
        .and_then(|_| signal_hook::flag::register(signal, stop.clone()))
        .map_err(|error| {
            Failure::new(Exit::Broke, format_args!("cannot watch for Ctrl-C: {error}"))
        })?;
    }
    Ok(stop)
}
