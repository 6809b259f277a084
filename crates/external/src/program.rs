//! How to start an engine.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::Watch;

/// An engine's command line and options. Equal programs share their processes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Program {
    /// A path, or a name to look up on `PATH`.
    pub command: PathBuf,
    pub args: Vec<String>,
    pub dir: Option<PathBuf>,
    /// Environment variables to add. Their values are taken out of all that is kept of its output.
    pub env: Vec<(String, String)>,
    /// UCI options, in the order in which they are set.
    pub options: Vec<(String, String)>,
    /// The limit on any one wait. By default a clocked move has its clock, and all else a minute.
    pub timeout: Option<Duration>,
    /// Whether each game gets a new process.
    pub restart: bool,
    /// What learns of the files that it opens.
    pub watch: Option<Arc<Watch>>,
}

impl Program {
    pub(crate) fn time_limit(&self, otherwise: Option<Duration>) -> Duration {
        self.timeout.or(otherwise).unwrap_or(Duration::from_secs(60))
    }
}
