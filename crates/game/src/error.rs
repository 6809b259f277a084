//! The ways in which a game or a run can fail.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

/// Why a run cannot be opened, played or read.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Config(String),
    /// The folder cannot serve as asked. Nothing in it has been changed.
    #[error("{}: {reason}", path.display())]
    Refused {
        /// The folder, or the file in it that is in the way.
        path: PathBuf,
        /// Why, and what to do.
        reason: String,
    },
    #[error("cannot {action} {}: {source}", path.display())]
    Io {
        /// What was being done.
        action: &'static str,
        path: PathBuf,
        source: io::Error,
    },
    /// A start position, an opening or a record does not follow the rules.
    #[error("the game is not playable: {0}")]
    Unplayable(String),
    /// An external engine would not start, or stopped answering between games.
    #[error("the engine {engine:?} cannot be started: {reason}")]
    BrokenEngine {
        engine: String,
        /// What happened, with the last lines exchanged.
        reason: String,
    },
    /// An external engine must not be started, or a value that it needs is missing.
    #[error("the engine {engine:?} was not started: {reason}")]
    NotStarted {
        engine: String,
        /// Why, and what to do.
        reason: String,
    },
    #[error("the engine {engine:?} cannot play as it is set up: {reason}")]
    UnsuitableEngine {
        engine: String,
        /// What it lacks.
        reason: String,
    },
    /// An engine forfeited where no game can be counted against it.
    #[error("the engine {engine:?} forfeited a game: {fault}")]
    Forfeit {
        engine: String,
        /// What it did, with the last lines exchanged.
        fault: String,
    },
    /// So many games were forfeited that the scores would measure the faults.
    #[error(
        "{faults} of {games} games were forfeited, which is more than `max_fault_share` allows. \
         The last lines of each are in {}{}",
        folder.display(),
        latest.as_ref().map(|fault| format!("\nThe latest: {fault}")).unwrap_or_default()
    )]
    TooManyFaults {
        faults: u64,
        games: u64,
        /// Where their logs are.
        folder: PathBuf,
        /// The report of the last one, if this process saw it.
        latest: Option<String>,
    },
    /// The stop flag was set before there was anything to give.
    #[error("interrupted")]
    Interrupted,
    #[error("cannot start threads: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
}

impl Error {
    pub fn refused(path: &Path, reason: impl Into<String>) -> Self {
        Self::Refused { path: path.to_owned(), reason: reason.into() }
    }

    /// For `map_err`: says what was being done to which file.
    pub fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io { action, path: path.to_owned(), source }
    }

    /// Whether what was asked for is at fault, and not the machine.
    pub fn is_bad_input(&self) -> bool {
        match self {
            Self::Config(_)
            | Self::Refused { .. }
            | Self::Unplayable(_)
            | Self::NotStarted { .. }
            | Self::UnsuitableEngine { .. } => true,
            Self::Io { source, .. } => matches!(
                source.kind(),
                ErrorKind::NotFound
                    | ErrorKind::PermissionDenied
                    | ErrorKind::AlreadyExists
                    | ErrorKind::NotADirectory
                    | ErrorKind::InvalidData
                    | ErrorKind::InvalidFilename
                    | ErrorKind::ReadOnlyFilesystem
            ),
            Self::BrokenEngine { .. }
            | Self::Forfeit { .. }
            | Self::TooManyFaults { .. }
            | Self::Interrupted
            | Self::Threads(_) => false,
        }
    }
}
