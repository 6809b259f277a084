use std::io::Write;
use std::path::{Path, PathBuf};

use indicatif::HumanCount;
use kriegbench_report::{notes, tables};
use kriegbench_tournament::{Config, Preview, Tournament};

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
    let stop = options::stop_on_signals()?;
    if args.dry_run {
        let Preview { config, progress, caveats, .. } =
            Tournament::preview(&folder, config, &options::harness(), &stop)?;
        caveats.iter().map(notes::caveat).for_each(warn);
        let plan =
            if matches!(args.format, TableFormat::Json) { notes::plan_json } else { notes::plan };
        writeln!(out, "{}", plan(&config, &progress))?;
        return Ok(Exit::Done);
    }

    let mut tournament = Tournament::open(&folder, config, &options::harness(), &stop)?;
    options::warn_of_damage(tournament.run());
    tournament.caveats().iter().map(notes::caveat).for_each(warn);
    tell(notes::headline(tournament.run().config()));
    let (reused, total) = (tournament.progress().stored, tournament.progress().total);
    if reused > 0 && tournament.run().config().is_seed_drawn() {
        tell("The stored run keeps its seed. For a new one, give another folder with --out.");
    }
    let mut meter = Meter::new(reused, total);
    let played = tournament.play(args.threads.count(), &stop, None, |progress| {
        meter.show(progress.stored, &notes::running_score(progress))
    });
    let (stored, seconds) = (tournament.progress().stored, meter.elapsed().as_secs_f64());
    drop(meter);
    tell(format_args!(
        "{} The run is in {}",
        notes::stretch(stored - reused, reused, seconds),
        folder.display()
    ));

    let results = options::write_derived(tournament.run());
    played?;
    if stored < total {
        tell(format_args!(
            "Interrupted with {} games to go. The same command resumes the run.",
            HumanCount(total - stored)
        ));
        return Ok(Exit::Interrupted);
    }
    tables::write(&results?, args.format.into(), out)?;
    Ok(Exit::Done)
}
