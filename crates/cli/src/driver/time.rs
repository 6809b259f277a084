//! `--time`: keeping it, and learning what fits in it.

use kriegbench_experiments::Experiment;
use kriegbench_game::Error;
use kriegbench_tournament::runner::{Pace, Pilot};
use kriegbench_tournament::{Config, Run};

use super::Driver;
use crate::deadline::Deadline;
use crate::exit::{Failure, tell};

impl Driver<'_> {
    /// Sets the alarm for the time of `config`, unless that is set. It counts from the command's start.
    pub(crate) fn keep_time(&mut self, config: &Config) -> Result<Option<Deadline>, Failure> {
        if let (None, Some(time)) = (self.deadline, config.time) {
            self.deadline = Some(Deadline::start(self.started, time, &self.stop)?);
        }
        Ok(self.deadline)
    }

    pub(crate) fn is_out_of_time(&self) -> bool {
        self.deadline.is_some_and(|deadline| deadline.has_passed())
    }

    /// Times a few games of `E`, unless that is done. A cluster's workers are taken to be as fast as a
    /// thread here.
    pub(crate) fn pace<E: Experiment>(
        &mut self,
        config: &Config,
        stored: Option<&Run>,
        deadline: Deadline,
    ) -> Result<Pace, Error> {
        if let Some(pace) = self.pace {
            return Ok(pace);
        }
        let time = deadline.pilot_time(self.args.dry_run);
        tell("Timing a few games.");
        let mut pace = E::pace(config, stored, &mut Pilot::new(config, self.options(), time)?)?;
        if let Some(cluster) = &self.cluster {
            pace.threads = cluster.workers(&self.stop)?;
        }
        Ok(*self.pace.insert(pace))
    }
}
