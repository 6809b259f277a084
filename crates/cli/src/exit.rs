//! Exit codes, and the messages that go with them.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

use kriegbench_game::Error;
use kriegbench_report::NextStep;
use kriegbench_report::export::ExportError;
use kriegbench_stats::Verdict;
use kriegbench_tournament::ConfigError;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Exit {
    Done = 0,
    /// A verdict or a check went against it.
    Failed = 1,
    /// Nothing was changed.
    BadInput = 2,
    /// The games did not decide, or could not be played again.
    Undecided = 3,
    Broke = 4,
    /// The run can be resumed.
    Interrupted = 130,
}

impl From<Verdict> for Exit {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Pass => Self::Done,
            Verdict::Fail => Self::Failed,
            Verdict::Undecided => Self::Undecided,
        }
    }
}

/// Why a command ended early.
pub(crate) struct Failure {
    exit: Exit,
    message: Option<String>,
}

impl Failure {
    pub(crate) fn new(exit: Exit, message: impl Display) -> Self {
        Self { exit, message: Some(message.to_string()) }
    }

    pub(crate) fn bad_input(message: impl Display) -> Self {
        Self::new(Exit::BadInput, message)
    }

    pub(crate) fn exit(&self) -> Exit {
        self.exit
    }

    /// The message for a file that must give a cause.
    pub(crate) fn reason(&self) -> &str {
        self.message.as_deref().unwrap_or("interrupted")
    }

    pub(crate) fn report(self) -> Exit {
        if let Some(message) = self.message {
            tell(format_args!("error: {message}"));
        }
        self.exit
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Interrupted => Self { exit: Exit::Interrupted, message: None },
            _ if error.is_bad_input() => Self::bad_input(error),
            _ => Self::new(Exit::Broke, error),
        }
    }
}

impl From<ConfigError> for Failure {
    fn from(error: ConfigError) -> Self {
        Self::bad_input(error)
    }
}

/// An error in writing the results. A reader that has seen enough is none.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::BrokenPipe => Self { exit: Exit::Done, message: None },
            _ => Self::new(Exit::Broke, format_args!("cannot write the output: {error}")),
        }
    }
}

impl From<ExportError> for Failure {
    fn from(error: ExportError) -> Self {
        match error {
            ExportError::Run(error) => error.into(),
            ExportError::Output(error) => error.into(),
        }
    }
}

/// Writes a line to standard error. Unlike `eprintln!`, it survives a closed pipe.
pub(crate) fn tell(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

/// Tells of `steps`, below all that has gone to `out`.
pub(crate) fn suggest(steps: &[NextStep], out: &mut dyn Write) -> io::Result<()> {
    out.flush()?;
    if !steps.is_empty() {
        tell(format_args!("\n{}", NextStep::lines(steps)));
    }
    Ok(())
}

pub(crate) fn warn(message: impl Display) {
    tell(format_args!("warning: {message}"));
}
