//! The one driver of all experiments. It owns signals, `--time`, `--dry-run`, the folder, progress,
//! JUnit, `summary.md` and the exit code.

mod dry_run;
mod time;

use std::fs;
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use kriegbench_experiments::load::load;
use kriegbench_experiments::{Control, Experiment, Status, Update, registry};
use kriegbench_game::Error;
use kriegbench_report::forecast::out_of_time;
use kriegbench_report::game::shell_quote;
use kriegbench_report::numbers::count;
use kriegbench_report::tables::{self, ReportFormat};
use kriegbench_report::{NextStep, junit, messages};
use kriegbench_stats::Verdict;
use kriegbench_tournament::analysis::{Warning, warnings_before_play};
use kriegbench_tournament::config::Design;
use kriegbench_tournament::runner::{Cluster, Pace, PlayOptions};
use kriegbench_tournament::store::folder::create_numbered;
use kriegbench_tournament::{Config, Run, Tables, Tournament};

use crate::deadline::Deadline;
use crate::exit::{Exit, Failure, suggest, tell, warn};
use crate::experiment_args::{ConfigArgs, ExperimentArgs, VerdictArgs};
use crate::folder::{write_reports, write_summary};
use crate::junit_file::JunitFile;
use crate::meter::Meter;
use crate::{signals, stored_run};

pub(crate) struct Driver<'a> {
    args: &'a ExperimentArgs,
    fallback: Option<Verdict>,
    pub(crate) stop: Arc<AtomicBool>,
    started: Instant,
    deadline: Option<Deadline>,
    /// What a few games have shown, once they are timed.
    pace: Option<Pace>,
    cluster: Option<Cluster>,
    junit: &'a mut JunitFile,
    out: &'a mut dyn Write,
    /// What to say if the command is interrupted, once there is a run to resume.
    how_to_resume: Option<String>,
}

/// An experiment that has been played to its end.
pub(crate) struct Played<E> {
    pub(crate) tournament: Tournament,
    pub(crate) tables: Tables,
    pub(crate) result: E,
}

/// All that most commands need: plays the experiment `E` of the config at `path`, and prints its result.
pub(crate) fn run_file<E: Experiment>(
    ConfigArgs { path, options }: &ConfigArgs,
    verdict: Option<&VerdictArgs>,
    out: &mut dyn Write,
) -> Result<Exit, Failure> {
    drive::<E>(path, options, verdict, out, |driver| {
        driver.run::<E>(load::<E>(path, &options.overrides()?)?)
    })
}

/// Gives `command` a driver for the experiment `E`, whose config is at `path`. However it ends, the
/// JUnit file holds no earlier verdict.
pub(crate) fn drive<E: Experiment>(
    path: &Path,
    args: &ExperimentArgs,
    verdict: Option<&VerdictArgs>,
    out: &mut dyn Write,
    command: impl FnOnce(&mut Driver<'_>) -> Result<Exit, Failure>,
) -> Result<Exit, Failure> {
    let started = Instant::now();
    let junit = verdict.and_then(|given| given.junit.as_deref()).filter(|_| !args.dry_run);
    JunitFile::around(junit, E::COMMAND, path, args.out.as_deref(), |junit| {
        let fallback = verdict.and_then(|given| given.on_undecided).map(Verdict::from);
        let stop = signals::stop_flag()?;
        let replies = BufReader::new(io::stdin());
        let cluster = args.cluster.then(|| Cluster::new(io::stdout(), replies)).transpose()?;
        let mut driver = Driver {
            args,
            fallback,
            stop,
            started,
            deadline: None,
            pace: None,
            cluster,
            junit,
            out,
            how_to_resume: None,
        };
        let ended = command(&mut driver);
        if !ended.as_ref().is_err_and(|failure| failure.exit() == Exit::Interrupted) {
            return ended;
        }
        if driver.is_out_of_time() {
            let failure =
                Failure::new(Exit::Undecided, "the time ran out before any game could count");
            if let Some(folder) = args.out.as_ref().filter(|_| !args.dry_run) {
                write_failure::<E>(folder, &failure);
            }
            return Err(failure);
        }
        if let Some(advice) = driver.how_to_resume {
            tell(format_args!("Interrupted. {advice}"));
        }
        ended
    })
}

impl Driver<'_> {
    fn options(&self) -> PlayOptions<'_> {
        PlayOptions {
            cluster: self.cluster.as_ref(),
            ..PlayOptions::new(self.args.threads.count(), &self.stop)
        }
    }

    /// Gives a preview for `--dry-run`, or else plays and prints the result.
    pub(crate) fn run<E: Experiment>(&mut self, config: Config) -> Result<Exit, Failure> {
        if self.args.dry_run {
            return self.preview::<E>(config);
        }
        let Played { tournament, tables, result } = self.play::<E>(config)?;
        self.finish(tournament.run(), &tables, &result)
    }

    /// Plays into the folder of `--out`, or else the usual one.
    pub(crate) fn play<E: Experiment>(&mut self, config: Config) -> Result<Played<E>, Failure> {
        let folder = match &self.args.out {
            Some(folder) => folder.clone(),
            None if E::IS_TEST => create_numbered(&usual_folder(&config))?,
            None => usual_folder(&config),
        };
        let played = self.play_in::<E>(&folder, config);
        if played.is_err() && E::IS_TEST && self.args.out.is_none() {
            // This removes only a folder in which nothing was written.
            let _ = fs::remove_dir(&folder);
        }
        played
    }

    /// Plays what the run in `folder` still lacks, and writes its reports however that ends.
    ///
    /// A test's `summary.md` never holds an earlier verdict once the run is open: it says that there is
    /// none until the reports replace it. Bad input is refused before that, and changes nothing.
    pub(crate) fn play_in<E: Experiment>(
        &mut self,
        folder: &Path,
        config: Config,
    ) -> Result<Played<E>, Failure> {
        let deadline = self.keep_time(&config)?;
        let opened = self.open::<E>(folder, config);
        let mut tournament = opened.inspect_err(|failure| write_failure::<E>(folder, failure))?;

        let reused = tournament.progress().stored;
        let forecast =
            E::forecast(tournament.run().config(), Some(tournament.run()), self.pace.as_ref())?;
        forecast.words.into_iter().for_each(tell);
        let meter = Meter::new(reused, forecast.games.unwrap_or(0), deadline);
        let watch = &|update: Update<'_>| meter.show(update);
        let control =
            Control { options: self.options(), deadline: deadline.map(|it| it.end), watch };
        let ended = E::play(&mut tournament, control);
        let (played, elapsed) = (tournament.progress().stored - reused, meter.finish());
        let games = messages::games_played(played, reused, elapsed.as_secs_f64());
        tell(format_args!("{games} The run is in {}", folder.display()));

        let run = tournament.run();
        let ended = match ended {
            Err(Error::Interrupted) if self.is_out_of_time() => E::read(run),
            ended => ended,
        };
        let (mut tables, mut result) =
            ended.map_err(|error| write_partial_reports::<E>(run, error))?;
        let is_unfinished = result.status(None) == Status::Unfinished;
        let passed = deadline.filter(|deadline| is_unfinished && deadline.has_passed());
        if let Some(Deadline { time, .. }) = passed {
            let to_go = result.games_to_go(run)?.unwrap_or(games_lacking(&tournament));
            tables.warnings.push(Warning::Other(out_of_time(time, to_go, played, elapsed)));
            result.set_out_of_time();
            self.how_to_resume.iter().for_each(tell);
        }
        write_reports(run, &tables, &result)?;
        if is_unfinished && passed.is_none() {
            if !result.stops_early() {
                tell(format_args!("Games to go: {}", count(games_lacking(&tournament))));
            }
            return Err(Error::Interrupted.into());
        }
        Ok(Played { tournament, tables, result })
    }

    /// Opens the run, which checks that its stored games still count, and says what it will play.
    fn open<E: Experiment>(
        &mut self,
        folder: &Path,
        config: Config,
    ) -> Result<Tournament, Failure> {
        E::preflight(&config, folder, &self.stop)?;
        let mut tournament =
            Tournament::open_with(folder, config, &stored_run::harness(), &self.options())?;
        if E::IS_TEST {
            withdraw_verdict::<E>(folder)?;
        }
        // The advice of the first run stands for those inside it, such as a calibration's audits.
        self.how_to_resume.get_or_insert_with(|| match &self.args.out {
            None if E::IS_TEST => {
                let folder = shell_quote(&folder.to_string_lossy());
                format!("To go on, give the same command with --out {folder}")
            }
            _ => "Give the same command to go on.".to_owned(),
        });

        tell_of_stored_games(&tournament);
        let run = tournament.run();
        warnings_before_play(&run.manifest).iter().map(messages::warning).for_each(warn);
        tell(messages::headline(run.config()));
        if tournament.progress().stored > 0 && run.config().is_seed_drawn {
            tell("The stored run keeps its seed. For a new one, give another folder with --out.");
        }
        if self.args.replay_forfeits {
            let forfeits = tournament.withdraw_forfeits()?;
            tell(format_args!("Forfeited games to play again: {forfeits}"));
        }
        Ok(tournament)
    }

    /// Writes the JUnit file, prints the report and gives the exit code.
    pub(crate) fn finish<E: Experiment>(
        &mut self,
        run: &Run,
        tables: &Tables,
        result: &E,
    ) -> Result<Exit, Failure> {
        let report = registry::report(run, tables, result);
        let mut cases = result.test_cases(run, self.fallback);
        for warning in report.warnings() {
            for case in &mut cases {
                case.output += &format!("\nWarning: {warning}");
            }
        }
        self.junit.write(&junit::file(E::COMMAND, &run.config().name, &cases))?;
        let exit = match result.status(self.fallback) {
            Status::Finished(verdict) => verdict.into(),
            // The time ran out, or stored games are judged as they are.
            Status::Unfinished => Exit::Undecided,
            Status::EngineBroke => Exit::Broke,
            Status::Broken(reason) => return Err(Failure::new(Exit::Broke, reason)),
        };
        for file in result.derived_files(run, &[]) {
            tell(format_args!("Wrote {}", run.folder.join(file.name).display()));
        }
        if self.args.format != ReportFormat::Text {
            stored_run::print(&report, self.args.format, self.out)?;
            return Ok(exit);
        }
        tables::write_brief(&report, self.out)?;
        let mut steps = result.next_steps(run);
        let page = run.folder.join(tables::PAGE);
        steps.extend(page.exists().then(|| NextStep::new("browse the games", page.display())));
        suggest(&steps, self.out)?;
        Ok(exit)
    }
}

/// Says what became of the games that the folder already had.
pub(crate) fn tell_of_stored_games(tournament: &Tournament) {
    messages::reuse(tournament.reuse()).into_iter().for_each(tell);
    stored_run::warn_of_damage(tournament.run().damage());
}

fn games_lacking(tournament: &Tournament) -> u64 {
    let (config, progress) = (tournament.run().config(), tournament.progress());
    // Stages are planned one at a time, so all of the budget may yet be played.
    let total =
        if matches!(config.design, Design::Stages(_)) { 2 * config.pairs } else { progress.total };
    total.saturating_sub(progress.stored)
}

fn usual_folder(config: &Config) -> PathBuf {
    Path::new("results").join(config.folder_name())
}

/// Puts in a test's `summary.md` what a kill should leave there.
pub(crate) fn withdraw_verdict<E: Experiment>(folder: &Path) -> Result<(), Error> {
    write_summary(folder, &tables::broken_summary(E::NAME, "It was ended before it had a verdict."))
}

/// Writes the reports of the games that were stored before `error` ended the play. That error is the
/// one to report, so later ones are dropped.
fn write_partial_reports<E: Experiment>(run: &Run, error: Error) -> Failure {
    let written = E::read(run).and_then(|(tables, mut result)| {
        if !matches!(error, Error::Interrupted) {
            result.set_error(error.to_string());
        }
        write_reports(run, &tables, &result)
    });
    let failure = Failure::from(error);
    if written.is_err() {
        write_failure::<E>(&run.folder, &failure);
    }
    failure
}

/// Says in a test's `summary.md` why it has no reports.
fn write_failure<E: Experiment>(folder: &Path, failure: &Failure) {
    if E::IS_TEST && failure.exit() != Exit::BadInput {
        let _ = write_summary(folder, &tables::broken_summary(E::NAME, failure.reason()));
    }
}
