//! What the commands that play a run share: their options, and the start and the end of a run.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use kriegbench_report::{messages, tables};
use kriegbench_tournament::{
    Config, ConfigError, Error, Override, Run, Tables, Tournament, Warning, experiments,
};

use crate::commands::init;
use crate::exit::{Exit, Failure, tell, warn};
use crate::folder::write_reports;
use crate::meter::Meter;
use crate::options::{self, Sets, TableFormat, Threads};

#[derive(clap::Args)]
pub(crate) struct ConfigFile {
    /// The TOML file, or - for standard input
    #[arg(value_name = "CONFIG", default_value = init::FILE)]
    pub(crate) path: PathBuf,
}

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The run's folder [default: results/NAME, and for a gate, a guard or an audit a new one beside it]
    #[arg(long, value_name = "DIR")]
    pub(crate) out: Option<PathBuf>,
    /// The seed, in place of the config's
    #[arg(long, value_name = "N|random", allow_negative_numbers = true)]
    seed: Option<String>,
    /// Pairs of games, in place of the config's: for each pairing or audited line, or else the limit of all
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pairs: Option<String>,
    #[command(flatten)]
    pub(crate) threads: Threads,
    #[command(flatten)]
    sets: Sets,
    /// Check the config and print what would be played. Write nothing
    #[arg(long)]
    pub(crate) dry_run: bool,
    /// For the Dask adapter: put the values of `env` into the JSON of --dry-run
    #[arg(long, requires = "dry_run", hide = true)]
    with_env: bool,
    /// Play again the stored games that an engine forfeited
    #[arg(long, conflicts_with = "dry_run")]
    pub(crate) replay_forfeits: bool,
    /// How to print the tables
    #[arg(long, default_value = "table", ignore_case = true)]
    format: TableFormat,
}

impl Options {
    pub(crate) fn overrides(&self) -> Result<Vec<Override>, ConfigError> {
        self.overrides_with_pairs_as("pairs")
    }

    pub(crate) fn overrides_with_pairs_as(&self, key: &str) -> Result<Vec<Override>, ConfigError> {
        self.sets.with_flags(&[
            ("--seed", "seed", self.seed.as_deref()),
            ("--pairs", key, self.pairs.as_deref()),
        ])
    }

    pub(crate) fn folder(&self, config: &Config) -> PathBuf {
        self.out.clone().unwrap_or_else(|| Path::new("results").join(config.folder_name()))
    }

    /// The folder of a verdict: that of --out, or else a new one.
    pub(crate) fn create_folder(&self, config: &Config) -> Result<PathBuf, Error> {
        match &self.out {
            Some(folder) => Ok(folder.clone()),
            None => experiments::create_folder(&self.folder(config)),
        }
    }

    /// What [`Self::create_folder`] would give.
    pub(crate) fn next_folder(&self, config: &Config) -> PathBuf {
        self.out.clone().unwrap_or_else(|| experiments::next_folder(&self.folder(config)))
    }

    /// Undoes [`Self::create_folder`], unless something was written there.
    pub(crate) fn remove_unused(&self, folder: &Path) {
        if self.out.is_none() {
            let _ = fs::remove_dir(folder);
        }
    }

    pub(crate) fn preview(
        &self,
        folder: &Path,
        config: Config,
        stop: &AtomicBool,
        out: &mut impl Write,
    ) -> Result<Exit, Failure> {
        let harness = options::harness();
        let preview = Tournament::preview(folder, config, &harness, stop)?;
        warn_of(&preview.warnings);
        let plan = match self.format {
            TableFormat::Json => messages::plan_json(&preview, folder, &harness, self.with_env),
            _ => messages::plan(&preview.config, &preview.progress),
        };
        writeln!(out, "{plan}")?;
        Ok(Exit::Done)
    }

    /// Prints the tables, and gives `exit`.
    pub(crate) fn print(
        &self,
        results: &Tables,
        run: &Run,
        exit: Exit,
        out: &mut impl Write,
    ) -> Result<Exit, Failure> {
        options::warn_beside(self.format, results);
        tables::write(results, Some(run), self.format.into(), out)?;
        Ok(exit)
    }

    pub(crate) fn open(
        &self,
        folder: &Path,
        config: Config,
        stop: &AtomicBool,
    ) -> Result<Tournament, Failure> {
        let (threads, harness) = (self.threads.count(), options::harness());
        let mut tournament = Tournament::open_on(threads, folder, config, &harness, stop)?;
        warn_before_play(&tournament);
        tell(messages::headline(tournament.run().config()));
        if tournament.progress().stored > 0 && tournament.run().config().is_seed_drawn() {
            tell("The stored run keeps its seed. For a new one, give another folder with --out.");
        }
        if self.replay_forfeits {
            let forfeits = tournament.withdraw_forfeits()?;
            tell(format_args!("Forfeited games to play again: {forfeits}"));
        }
        Ok(tournament)
    }
}

fn warn_before_play(tournament: &Tournament) {
    messages::reuse(tournament.reuse()).into_iter().for_each(tell);
    options::warn_of_damage(tournament.run().damage());
    warn_of(&tournament.warnings());
}

fn warn_of(warnings: &[Warning]) {
    for warning in warnings {
        warn(messages::warning(warning));
    }
}

/// Lets `play` add games, and then makes the derived files however it ended.
pub(crate) fn play(
    tournament: &mut Tournament,
    play: impl FnOnce(&mut Tournament, &mut Meter) -> Result<Tables, Error>,
) -> Result<Tables, Failure> {
    let reused = tournament.progress().stored;
    let mut meter = Meter::new(reused, tournament.progress().total);
    let results = play(tournament, &mut meter);
    let played = tournament.progress().stored - reused;
    let summary = messages::games_played(played, reused, meter.elapsed().as_secs_f64());
    drop(meter);
    let run = tournament.run();
    tell(format_args!("{summary} The run is in {}", run.folder().display()));
    match results {
        Ok(results) => {
            write_reports(&results, run)?;
            Ok(results)
        }
        Err(error) => {
            // The first error is the one to report.
            if let Ok(mut results) = run.tables() {
                if let Some(gate) = &mut results.gate {
                    gate.set_error(error.to_string());
                }
                let _ = write_reports(&results, run);
            }
            Err(error.into())
        }
    }
}
