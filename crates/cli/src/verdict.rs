//! What `gate` and `guard` share: their options, and a `summary.md` that never holds an earlier verdict.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use kriegbench_stats::Verdict;
use kriegbench_tournament::{Config, Tournament};

use crate::exit::{Exit, Failure, tell};
use crate::folder::write_summary;
use crate::playing;

#[derive(clap::Args)]
#[group(id = "verdict")]
pub(crate) struct Options {
    /// Write the verdict as JUnit XML
    #[arg(long, value_name = "FILE")]
    pub(crate) junit: Option<PathBuf>,
    /// What a test that reaches its limit counts as
    #[arg(long, value_name = "VERDICT", ignore_case = true)]
    on_undecided: Option<Fallback>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Fallback {
    Pass,
    Fail,
}

impl Options {
    pub(crate) fn fallback(&self) -> Option<Verdict> {
        self.on_undecided.map(|fallback| match fallback {
            Fallback::Pass => Verdict::Pass,
            Fallback::Fail => Verdict::Fail,
        })
    }
}

/// What differs between the two commands.
pub(crate) struct Test {
    pub(crate) name: &'static str,
    /// The summary of a run that has no verdict, for a reason.
    pub(crate) broken_summary: fn(&str) -> String,
}

impl Test {
    /// Opens the run. Until there is a verdict, its summary says that there is none.
    pub(crate) fn open(
        &self,
        folder: &Path,
        config: Config,
        given: &playing::Options,
        stop: &AtomicBool,
    ) -> Result<Tournament, Failure> {
        let opened = given.open(folder, config, stop);
        let tournament = opened.inspect_err(|failure| self.leave_word(folder, given, failure))?;
        // This is what a kill leaves.
        write_summary(folder, &(self.broken_summary)("It was ended before it had a verdict."))?;
        Ok(tournament)
    }

    /// Says in `summary.md` why there is no verdict. Bad input changes nothing.
    pub(crate) fn leave_word(&self, folder: &Path, given: &playing::Options, failure: &Failure) {
        if failure.exit() == Exit::BadInput {
            return given.remove_unused(folder);
        }
        let reason = failure.message().unwrap_or("It was interrupted.");
        // The first error is the one to report.
        let _ = write_summary(folder, &(self.broken_summary)(reason));
    }

    pub(crate) fn interrupted(&self, folder: &Path) -> Exit {
        let (name, folder) = (self.name, folder.display());
        tell(format_args!("Interrupted. To resume the {name}, add --out {folder}"));
        Exit::Interrupted
    }
}
