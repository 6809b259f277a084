//! An engine that has been through the UCI handshake.

use std::rc::Rc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use kriegbench_board::{Ending, Limits};
use kriegbench_referee::Attempt;

use crate::process::{Process, Reactor, WaitError};
use crate::protocol::{self, UciOption};
use crate::suspension::{self, MAX_RETRIES, Stopwatch};
use crate::transcript::Transcript;
use crate::{Dialect, Program, Search, Supervision, resources};

/// More options than this are not remembered.
const MAX_OPTIONS: usize = 4096;
/// How long an engine that has forfeited gets to show that it still runs.
const PING_TIME: Duration = Duration::from_millis(100);
/// The limit on a search that may take any time.
const YEAR: Duration = Duration::from_secs(365 * 24 * 3600);

/// Why an engine cannot play at all.
#[derive(Clone, Debug, thiserror::Error)]
pub enum StartError {
    /// It would not start, or did not answer.
    #[error("{0}")]
    Broken(String),
    /// It works, but not as the config asks.
    #[error("{0}")]
    Unsuitable(String),
    #[error("interrupted")]
    Stopped,
    /// The system lacks the descriptors, processes or memory to start it.
    #[error("{0}")]
    System(String),
}

/// Why an engine cannot take an option.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OptionError {
    /// It does not declare it.
    Unknown,
    /// The value is not one that it declares.
    BadValue,
}

/// A running engine. Dropping it kills it.
pub struct Engine {
    pub(crate) process: Process,
    pub(crate) program: Program,
    supervision: Supervision,
    /// What it said after the last `go`, if searches are kept.
    pub(crate) search: Option<Search>,
    /// Its `id name` and `id author`.
    pub name: Option<String>,
    pub author: Option<String>,
    options: Vec<UciOption>,
    dialect: Option<Dialect>,
    /// What it did wrong in this game, after which it is not used again.
    pub(crate) fault: Option<String>,
    /// Whether it has finished a game. If it fails before the next, it is simply replaced.
    pub(crate) has_played: bool,
}

impl Engine {
    pub(crate) fn start(
        program: &Program,
        supervision: Supervision,
        transcript: Transcript,
        reactor: Rc<Reactor>,
        stop: &AtomicBool,
    ) -> Result<Self, StartError> {
        let process = Process::spawn(program, transcript, reactor).map_err(|error| {
            if let Some(shortage) = resources::shortage(&error) {
                return StartError::System(shortage);
            }
            let dir = program.dir.as_ref();
            let place = dir.map(|dir| format!(" in {}", dir.display())).unwrap_or_default();
            StartError::Broken(format!("cannot run {}{place}: {error}", program.command.display()))
        })?;
        let mut engine = Self {
            process,
            program: program.clone(),
            supervision,
            search: None,
            name: None,
            author: None,
            options: Vec::new(),
            dialect: None,
            fault: None,
            has_played: false,
        };
        let mut id_name = None;
        let mut author = None;
        let mut options = Vec::new();
        let clean =
            |text: &str| text.trim().replace(char::is_control, " ").chars().take(200).collect();
        engine.ask("uci", "uciok", supervision.startup, stop, |line| {
            if let Some(name) = line.strip_prefix("id name ") {
                id_name = Some(clean(name));
            } else if let Some(name) = line.strip_prefix("id author ") {
                author = Some(clean(name));
            }
            if options.len() < MAX_OPTIONS
                && let Some(option) = UciOption::read(line)
            {
                options.push(option);
            }
        })?;
        engine.name = id_name;
        engine.author = author;
        engine.options = options;

        // `Threads` goes first, since engines allocate and clear their hash table by it.
        let mut configured: Vec<_> = program.options.iter().collect();
        configured.sort_by_key(|(name, _)| !name.eq_ignore_ascii_case("Threads"));
        for (name, value) in configured {
            let option = engine.declared(name).ok_or_else(|| engine.unknown_option(name))?;
            if let Some(line) = option.setoption_line(value).map_err(StartError::Unsuitable)? {
                engine.process.send(&line);
            }
        }
        Ok(engine)
    }

    /// Why it could not be given this option, if so.
    pub fn option_error(&self, name: &str, value: &str) -> Option<OptionError> {
        let Some(option) = self.declared(name) else { return Some(OptionError::Unknown) };
        option.setoption_line(value).err().map(|_| OptionError::BadValue)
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

    /// Whether it answers a `go` with no limit in a perfect-information game. Engines that take
    /// `Rules` do.
    pub fn limits_itself(&self) -> bool {
        self.declared("Rules").is_some()
    }

    /// Whether it takes `attempt` lines, so that moves can be made for it.
    pub fn takes_over(&self) -> bool {
        self.declared("Takeover").is_some()
    }

    /// Whether each `go` of Kriegspiel should list the attempts that are not `nonsense`.
    pub(crate) fn wants_candidates(&self) -> bool {
        let is_off = |value: &str| value.eq_ignore_ascii_case("false");
        self.declared("Candidates").is_some() && !self.configured("Candidates").is_some_and(is_off)
    }

    /// Sends a line that it should ignore, and checks that it is still ready.
    pub fn ping_after(&mut self, line: &str, stop: &AtomicBool) -> Result<(), StartError> {
        self.process.send(line);
        self.synchronise(stop)
    }

    /// Says `quit`, and tells whether it obeyed within half a second.
    pub fn quit(mut self) -> bool {
        let stopwatch = Stopwatch::start();
        if self.process.quit() {
            return true;
        }
        suspension::await_signal(&AtomicBool::new(false));
        stopwatch.excuses_lateness() && self.process.exit_status().is_some()
    }

    /// Whether it answers `isready` at once. One that a signal has ended or suspended does not.
    pub(crate) fn is_responsive(&mut self, stop: &AtomicBool) -> bool {
        self.process.send("isready");
        let is_ready = |line: &str| if line == "readyok" { Some(()) } else { None };
        self.process.wait(PING_TIME, Some(stop), is_ready).is_ok()
    }

    /// Whether its declaration of the option `name` shows that it takes fractions.
    pub fn takes_fractions(&self, name: &str) -> bool {
        self.declared(name).is_some_and(UciOption::is_fraction)
    }

    /// The value that the config gives an option.
    fn configured(&self, name: &str) -> Option<&str> {
        let (_, value) =
            self.program.options.iter().find(|(key, _)| key.eq_ignore_ascii_case(name))?;
        Some(value)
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
        if self.configured(name).is_none()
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
        self.check_castling_option(dialect)?;
        if self.dialect == Some(dialect) {
            return Ok(());
        }
        let before = self.dialect.replace(dialect).unwrap_or(Dialect::Chess);
        if before.variant() != dialect.variant() || self.speaks(Dialect::Kriegspiel) {
            self.set_if_declared("UCI_Variant", dialect.variant());
        }
        if [before, dialect].contains(&Dialect::Chess960) {
            self.set_if_declared("UCI_Chess960", &(dialect == Dialect::Chess960).to_string());
        }
        self.synchronise(stop)
    }

    /// An engine that is set to write castling in the other way would forfeit by doing so.
    fn check_castling_option(&self, dialect: Dialect) -> Result<(), StartError> {
        let (variant, wrong_value) = match dialect {
            Dialect::Chess => ("orthodox chess", "true"),
            Dialect::Chess960 => ("Chess960", "false"),
            Dialect::Named(_) | Dialect::Kriegspiel => return Ok(()),
        };
        if self
            .configured("UCI_Chess960")
            .is_some_and(|value| value.eq_ignore_ascii_case(wrong_value))
        {
            return Err(StartError::Unsuitable(format!(
                "with UCI_Chess960 set to {wrong_value} it cannot castle in {variant}; \
                 leave that option out, since it follows the variant"
            )));
        }
        Ok(())
    }

    pub(crate) fn begin_game(&mut self, stop: &AtomicBool) -> Result<(), StartError> {
        self.process.send("ucinewgame");
        self.await_ready(self.supervision.new_game, stop)
    }

    pub(crate) fn synchronise(&mut self, stop: &AtomicBool) -> Result<(), StartError> {
        self.await_ready(self.supervision.ping, stop)
    }

    fn await_ready(
        &mut self,
        limit: Option<Duration>,
        stop: &AtomicBool,
    ) -> Result<(), StartError> {
        let mut refusal = None;
        self.ask("isready", "readyok", limit, stop, |line| {
            if let Some(rest) = line.strip_prefix(protocol::REFUSED_OPTION) {
                refusal =
                    Some(format!("it refused the option{}", rest.replace(char::is_control, " ")));
            }
        })?;
        refusal.map_or(Ok(()), |reason| Err(StartError::Unsuitable(reason)))
    }

    /// Sends `command` outside a game, and passes each line to `read` until `awaited` comes.
    fn ask(
        &mut self,
        command: &str,
        awaited: &str,
        limit: Option<Duration>,
        stop: &AtomicBool,
        mut read: impl FnMut(&str),
    ) -> Result<(), StartError> {
        self.process.send(command);
        let time_limit = self.program.time_limit(limit);
        let mut retries = 0;
        loop {
            let stopwatch = Stopwatch::start();
            let answered = self.process.wait(time_limit, Some(stop), |line| {
                read(line);
                if line == awaited { Some(()) } else { None }
            });
            let Err(error) = answered else { return Ok(()) };
            if error == WaitError::Stopped || (!self.has_played && suspension::await_signal(stop)) {
                return Err(StartError::Stopped);
            }
            if error != WaitError::TimedOut
                || retries == MAX_RETRIES
                || !stopwatch.excuses_lateness()
            {
                let reason = self.describe(error, awaited, time_limit);
                return Err(StartError::Broken(self.report(&reason)));
            }
            retries += 1;
        }
    }

    /// Sends `go` with any `candidates`, passes each `info` line to `on_info`, and gives the word
    /// after `bestmove`.
    pub(crate) fn go(
        &mut self,
        limits: &Limits<'_>,
        candidates: &[Attempt],
        mut on_info: impl FnMut(&str),
    ) -> Result<String, Ending> {
        self.process.skip_unasked();
        self.process.send(&protocol::write_go(limits, candidates));
        let clock_deadline = limits
            .deadline
            .filter(|&deadline| self.program.timeout.is_none_or(|timeout| deadline <= timeout));
        let untimed_limit = self.supervision.waits_for_searches.then_some(YEAR);
        let time_limit = clock_deadline.unwrap_or(self.program.time_limit(untimed_limit));
        self.search = self.supervision.keeps_searches.then(Search::new);
        self.process.is_unhurried = limits.deadline.is_none();
        let answered = self.process.wait(time_limit, limits.stop, |line| {
            if let Some(search) = &mut self.search {
                search.push(line);
            }
            let (command, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
            if command == "info" {
                on_info(line);
            }
            if command != "bestmove" {
                return None;
            }
            Some(rest.split_whitespace().next().unwrap_or_default().to_owned())
        });
        self.process.is_unhurried = false;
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

    /// `reason`, and then the last lines.
    pub(crate) fn report(&self, reason: &str) -> String {
        let lines = self.process.transcript().to_string();
        format!(
            "{reason}\nThe last lines (> sent, < received, ! standard error):\n{}",
            lines.trim_end()
        )
    }
}
