//! The ways in which a run can fail.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::ConfigError;

/// Why a run cannot be opened, played or read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The config is wrong.
    #[error(transparent)]
    Config(#[from] ConfigError),
    /// The folder cannot serve as asked. Nothing in it has been changed.
    #[error("{}: {reason}", path.display())]
    Refused {
        /// The folder, or the file in it that is in the way.
        path: PathBuf,
        /// Why, and what to do.
        reason: String,
    },
    /// The system failed to read or write a file.
    #[error("cannot {action} {}: {source}", path.display())]
    Io {
        /// What was being done.
        action: &'static str,
        /// The file or folder.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
    },
    /// A start position, an opening or a record does not follow the rules.
    #[error("the game is not playable: {0}")]
    Unplayable(String),
    /// The system would not start the threads.
    #[error("cannot start threads: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
}

impl Error {
    pub(crate) fn refused(path: &Path, reason: impl Into<String>) -> Self {
        Self::Refused { path: path.to_owned(), reason: reason.into() }
    }

    pub(crate) fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io { action, path: path.to_owned(), source }
    }

    /// Whether what was asked for is at fault, and not the machine.
    pub fn is_bad_input(&self) -> bool {
        match self {
            Self::Config(_) | Self::Refused { .. } | Self::Unplayable(_) => true,
            Self::Io { source, .. } => matches!(
                source.kind(),
                ErrorKind::NotFound
                    | ErrorKind::PermissionDenied
                    | ErrorKind::AlreadyExists
                    | ErrorKind::NotADirectory
                    | ErrorKind::InvalidFilename
                    | ErrorKind::ReadOnlyFilesystem
            ),
            Self::Threads(_) => false,
        }
    }
}
