//! An engine that has been through the UCI handshake.

use std::rc::Rc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use kriegbench_board::{Ending, Limits};

use crate::process::{Process, Reactor, WaitError};
use crate::protocol::{self, UciOption};
use crate::transcript::Transcript;
use crate::{Dialect, Program};

/// More options than this are not remembered.
const MAX_OPTIONS: usize = 4096;

/// Why an engine cannot play at all.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StartError {
    /// It would not start, or did not answer.
    #[error("{0}")]
    Broken(String),
    /// It works, but not as the config asks.
    #[error("{0}")]
    Unsuitable(String),
    /// The stop flag was set.
    #[error("interrupted")]
    Stopped,
}

/// A running engine. Dropping it kills it.
pub struct Engine {
    pub(crate) process: Process,
    pub(crate) program: Program,
    name: Option<String>,
    options: Vec<UciOption>,
    dialect: Option<Dialect>,
    /// What it did wrong in this game, after which it is not used again.
    pub(crate) fault: Option<String>,
}

impl Engine {
    pub(crate) fn start(
        program: &Program,
        transcript: Transcript,
        reactor: Rc<Reactor>,
        stop: &AtomicBool,
    ) -> Result<Self, StartError> {
        let process = Process::spawn(program, transcript, reactor).map_err(|error| {
            let place = program
                .dir
                .as_ref()
                .map(|dir| format!(" in {}", dir.display()))
                .unwrap_or_default();
            StartError::Broken(format!("cannot run {}{place}: {error}", program.command.display()))
        })?;
        let mut engine = Self {
            process,
            program: program.clone(),
            name: None,
            options: Vec::new(),
            dialect: None,
            fault: None,
        };
        engine.process.send("uci");
        let handshake = engine.process.wait(program.time_limit(), Some(stop), |line| {
            if let Some(name) = line.strip_prefix("id name ") {
                engine.name =
                    Some(name.trim().replace(char::is_control, " ").chars().take(200).collect());
            }
            if engine.options.len() < MAX_OPTIONS
                && let Some(option) = UciOption::read(line)
            {
                engine.options.push(option);
            }
            if line == "uciok" { Some(()) } else { None }
        });
        handshake.map_err(|error| engine.start_error(error, "uciok"))?;
        for (name, value) in &program.options {
            let option = engine.declared(name).ok_or_else(|| engine.unknown_option(name))?;
            if let Some(line) = option.setoption_line(value).map_err(StartError::Unsuitable)? {
                engine.process.send(&line);
            }
        }
        Ok(engine)
    }

    /// What it calls itself.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Whether it offers what `dialect` needs.
    pub fn speaks(&self, dialect: Dialect) -> bool {
        match dialect {
            Dialect::Chess => self
                .declared("UCI_Variant")
                .is_none_or(|option| !option.offers("kriegspiel") || option.offers("chess")),
            Dialect::Chess960 => self.declared("UCI_Chess960").is_some(),
            Dialect::Kriegspiel | Dialect::Named(_) => {
                self.declared("UCI_Variant").is_some_and(|option| option.offers(dialect.variant()))
            }
        }
    }

    /// Whether it answers a `go` with no limit in an open game. Engines that take `Rules` do.
    pub fn limits_itself(&self) -> bool {
        self.declared("Rules").is_some()
    }

    /// Sends a line that it should ignore, and checks that it is still ready.
    ///
    /// # Errors
    /// If it is not.
    pub fn ping_after(&mut self, line: &str, stop: &AtomicBool) -> Result<(), StartError> {
        self.process.send(line);
        self.synchronise(stop)
    }

    /// Says `quit`, and tells whether it obeyed within half a second.
    pub fn quit(mut self) -> bool {
        self.process.quit()
    }

    fn declared(&self, name: &str) -> Option<&UciOption> {
        self.options.iter().find(|option| option.name.eq_ignore_ascii_case(name))
    }

    fn unknown_option(&self, name: &str) -> StartError {
        let names: Vec<&str> = self.options.iter().map(|option| option.name.as_str()).collect();
        let known = if names.is_empty() {
            "it has none".to_owned()
        } else {
            format!("its options are: {}", names.join(", "))
        };
        StartError::Unsuitable(format!("it has no option {name:?}; {known}"))
    }

    /// Sets an option of the protocol's own, if the engine has it and the config leaves it alone.
    pub(crate) fn set_if_declared(&mut self, name: &str, value: &str) {
        let is_configured =
            self.program.options.iter().any(|(key, _)| key.eq_ignore_ascii_case(name));
        if !is_configured
            && let Some(option) = self.declared(name)
            && let Ok(Some(line)) = option.setoption_line(value)
        {
            self.process.send(&line);
        }
    }

    /// Switches to `dialect`, and waits until the engine has done all that it was told.
    pub(crate) fn prepare(
        &mut self,
        dialect: Dialect,
        stop: &AtomicBool,
    ) -> Result<(), StartError> {
        if !self.speaks(dialect) {
            return Err(StartError::Unsuitable(format!(
                "it does not offer {}",
                dialect.requirement()
            )));
        }
        if self.dialect == Some(dialect) {
            return Ok(());
        }
        let before = self.dialect.replace(dialect).unwrap_or(Dialect::Chess);
        if before.variant() != dialect.variant() || self.speaks(Dialect::Kriegspiel) {
            self.set_if_declared("UCI_Variant", dialect.variant());
        }
        if [before, dialect].contains(&Dialect::Chess960) {
            self.set_if_declared(
                "UCI_Chess960",
                if dialect == Dialect::Chess960 { "true" } else { "false" },
            );
        }
        self.synchronise(stop)
    }

    pub(crate) fn synchronise(&mut self, stop: &AtomicBool) -> Result<(), StartError> {
        self.process.send("isready");
        let ready = self.process.wait(self.program.time_limit(), Some(stop), |line| {
            if line == "readyok" { Some(()) } else { None }
        });
        ready.map_err(|error| self.start_error(error, "readyok"))
    }

    /// Sends `go`, passes each `info` line to `on_info`, and gives the word after `bestmove`.
    pub(crate) fn go(
        &mut self,
        limits: &Limits<'_>,
        mut on_info: impl FnMut(&str),
    ) -> Result<String, Ending> {
        self.process.skip_unasked();
        self.process.send(&protocol::write_go(limits));
        let clock_deadline = limits
            .deadline
            .filter(|&deadline| self.program.timeout.is_none_or(|timeout| deadline <= timeout));
        let time_limit = clock_deadline.unwrap_or(self.program.time_limit());
        let answered = self.process.wait(time_limit, limits.stop, |line| {
            let (command, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
            if command == "info" {
                on_info(rest);
            }
            if command != "bestmove" {
                return None;
            }
            Some(rest.split_whitespace().next().unwrap_or_default().to_owned())
        });
        answered.map_err(|error| {
            self.fault = Some(self.describe(error, "bestmove", time_limit));
            match error {
                WaitError::TimedOut if clock_deadline.is_some() => Ending::Time,
                WaitError::TimedOut | WaitError::Stopped => Ending::Stall,
                WaitError::Closed | WaitError::LineTooLong => Ending::Crash,
            }
        })
    }

    fn describe(&mut self, error: WaitError, awaited: &str, time_limit: Duration) -> String {
        match error {
            WaitError::TimedOut => {
                format!("it did not send `{awaited}` within {} ms", time_limit.as_millis())
            }
            WaitError::LineTooLong => "it sent a line that is past the limit of 1 MiB".to_owned(),
            WaitError::Stopped => "it was interrupted".to_owned(),
            WaitError::Closed => match self.process.exit_status() {
                Some(status) => format!("it ended ({status}) before it sent `{awaited}`"),
                None => format!("it closed its input or output before it sent `{awaited}`"),
            },
        }
    }

    fn start_error(&mut self, error: WaitError, awaited: &str) -> StartError {
        if error == WaitError::Stopped {
            return StartError::Stopped;
        }
        let reason = self.describe(error, awaited, self.program.time_limit());
        StartError::Broken(self.report(&reason))
    }

    /// `reason`, and then the last lines.
    pub(crate) fn report(&self, reason: &str) -> String {
        let lines = self.process.transcript().to_string();
        format!(
            "{reason}\nThe last lines (> sent, < received, ! standard error):\n{}",
            lines.trim_end()
        )
    }
}
