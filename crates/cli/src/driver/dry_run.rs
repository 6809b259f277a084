//! `--dry-run`.

use kriegbench_experiments::{Experiment, registry};
use kriegbench_report::forecast::TimeForecast;
use kriegbench_report::messages;
use kriegbench_report::tables::ReportFormat;
use kriegbench_tournament::runner::Preview;
use kriegbench_tournament::store::folder::next_numbered;
use kriegbench_tournament::{Config, Tournament};

use super::{Driver, usual_folder};
use crate::deadline::Deadline;
use crate::exit::{Exit, Failure, tell, warn};
use crate::stored_run;

impl Driver<'_> {
    /// Prints what would be played, and writes nothing.
    pub(super) fn preview<E: Experiment>(&mut self, config: Config) -> Result<Exit, Failure> {
        let folder = match &self.args.out {
            Some(folder) => folder.clone(),
            None if E::IS_TEST => next_numbered(&usual_folder(&config)),
            None => usual_folder(&config),
        };
        let deadline = self.keep_time(&config)?;
        E::preflight(&config, &folder, &self.stop)?;
        let harness = stored_run::harness();
        let preview = Tournament::preview(&folder, config, &harness, &self.stop)?;
        let Preview { config, progress, run, .. } = &preview;
        // Before the timing, which only a gate spends its own time on.
        let playing_time = deadline.map(|deadline| deadline.left()).unwrap_or_default();
        let pace =
            deadline.map(|deadline| self.pace::<E>(config, run.as_ref(), deadline)).transpose()?;
        let forecast = E::forecast(config, run.as_ref(), pace.as_ref())?;
        forecast.words.into_iter().for_each(tell);
        preview.warnings.iter().map(messages::warning).for_each(warn);
        let games = forecast.games.unwrap_or(progress.total - progress.stored);
        let timing = deadline.zip(pace).map(|(Deadline { time, .. }, pace)| TimeForecast {
            games,
            pace,
            time,
            playing_time,
        });
        let timing = timing.as_ref();
        let plan = if let ReportFormat::Json = self.args.format {
            let toml = registry::to_toml(config);
            messages::plan_json(&preview, toml, &folder, &harness, games, timing)
        } else {
            messages::plan(config, progress, timing)
        };
        writeln!(self.out, "{plan}")?;
        Ok(Exit::Done)
    }
}
