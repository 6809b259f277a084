//! A child process that is spoken to in lines, with a watchdog on every wait.
//!
//! Each thread that plays games has a runtime of its own, so no line is handed over between
//! threads. An ordinary exchange needs no runtime at all, and takes the platform's `Shortcut`.

use std::cell::{RefCell, RefMut};
use std::io;
use std::process::{ExitStatus, Stdio};
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::runtime::Runtime;
use tokio::task::{JoinHandle, LocalSet};
use tokio::time::{sleep_until, timeout};

use crate::Program;
use crate::platform::{self, Group, Shortcut};
use crate::suspension::Stopwatch;
use crate::transcript::{Channel, Transcript};

const MAX_LINE_BYTES: usize = 1 << 20;
const READ_BYTES: usize = 1 << 14;

/// How often a wait looks at the stop flag.
const STOP_POLL: Duration = Duration::from_millis(50);
/// How long an engine gets to end by itself.
const GRACE: Duration = Duration::from_millis(500);

/// Starting an engine takes more descriptors than running it, so one is started at a time.
static SPAWNING: Mutex<()> = Mutex::new(());

/// The runtime of one thread, and the tasks that drain its engines' standard error.
pub(crate) struct Reactor {
    tasks: LocalSet,
    runtime: Runtime,
}

impl Reactor {
    pub(crate) fn new() -> io::Result<Self> {
        platform::raise_limits();
        Ok(Self {
            tasks: LocalSet::new(),
            runtime: tokio::runtime::Builder::new_current_thread().enable_all().build()?,
        })
    }

    fn run<T>(&self, future: impl Future<Output = T>) -> T {
        self.tasks.block_on(&self.runtime, future)
    }
}

/// Why a wait ended without the line that it was for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WaitError {
    TimedOut,
    /// The engine has ended, or closed a pipe.
    Closed,
    LineTooLong,
    Stopped,
}

pub(crate) struct Process {
    /// Dropped first, which kills the engine while its id cannot yet have been given to another.
    group: Option<Group>,
    child: Child,
    input: Option<ChildStdin>,
    output: ChildStdout,
    /// Lines that are yet to be sent. They go out together, with the next wait.
    outbox: Vec<u8>,
    inbox: Vec<u8>,
    shortcut: Shortcut,
    /// Whether it is searching with no clock, so that an answer may be read a little late.
    pub(crate) is_unhurried: bool,
    transcript: Rc<RefCell<Transcript>>,
    drain: JoinHandle<()>,
    reactor: Rc<Reactor>,
}

impl Process {
    pub(crate) fn spawn(
        program: &Program,
        transcript: Transcript,
        reactor: Rc<Reactor>,
    ) -> io::Result<Self> {
        let mut command = Command::new(&program.command);
        command.args(&program.args).envs(program.env.iter().cloned()).kill_on_drop(true);
        command.envs(program.watch.iter().flat_map(|watch| watch.variables(&program.env)));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        if let Some(dir) = &program.dir {
            command.current_dir(dir);
        }
        platform::detach(&mut command);
        let context = reactor.runtime.enter();
        let spawning = SPAWNING.lock().unwrap_or_else(PoisonError::into_inner);
        let mut child = command.spawn()?;
        drop(spawning);
        drop(context);
        let input = child.stdin.take();
        let output = child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?;
        let errors = child.stderr.take().ok_or(io::ErrorKind::BrokenPipe)?;
        let shortcut = Shortcut::new(&errors)?;
        let transcript = Rc::new(RefCell::new(transcript));
        let drain = reactor.tasks.spawn_local(drain(errors, transcript.clone()));
        let group = Group::watch(&child);
        Ok(Self {
            group,
            child,
            input,
            output,
            outbox: Vec::new(),
            inbox: Vec::new(),
            shortcut,
            is_unhurried: false,
            transcript,
            drain,
            reactor,
        })
    }

    /// The CPU time that it has used, where the system tells.
    pub(crate) fn cpu_time(&mut self) -> Option<Duration> {
        self.group.as_mut()?.cpu_time()
    }

    pub(crate) fn transcript(&self) -> RefMut<'_, Transcript> {
        self.transcript.borrow_mut()
    }

    pub(crate) fn send(&mut self, line: &str) {
        self.transcript().note(Channel::Sent, line.as_bytes());
        self.outbox.extend_from_slice(line.as_bytes());
        self.outbox.push(b'\n');
    }

    /// Drops the whole lines that came after the last one waited for. They answer nothing.
    pub(crate) fn skip_unasked(&mut self) {
        self.take_lines(0, &mut |_| None::<()>);
    }

    /// Sends what is due, and passes each line that comes to `read` until that gives something.
    /// Time in which this process is suspended does not count towards the limit.
    pub(crate) fn wait<T>(
        &mut self,
        time_limit: Duration,
        stop: Option<&AtomicBool>,
        mut read: impl FnMut(&str) -> Option<T>,
    ) -> Result<T, WaitError> {
        let waited = self.wait_in_time(time_limit, stop, &mut read);
        match waited {
            // The answer may have come in time, and we too late to read it.
            Err(error @ (WaitError::TimedOut | WaitError::Closed)) if self.outbox.is_empty() => {
                self.reactor.run(platform::read_pending(&mut self.output, &mut self.inbox));
                self.take_lines(0, &mut read).ok_or(error)
            }
            _ => waited,
        }
    }

    fn wait_in_time<T>(
        &mut self,
        time_limit: Duration,
        stop: Option<&AtomicBool>,
        read: &mut impl FnMut(&str) -> Option<T>,
    ) -> Result<T, WaitError> {
        let stopwatch = Stopwatch::start();
        let mut searched = 0;
        loop {
            if let Some(found) = self.take_lines(searched, read) {
                return Ok(found);
            }
            searched = self.inbox.len();
            if searched > MAX_LINE_BYTES {
                return Err(WaitError::LineTooLong);
            }
            if stop.is_some_and(|stop| stop.load(Ordering::Relaxed)) {
                return Err(WaitError::Stopped);
            }
            let patience = time_limit.saturating_sub(stopwatch.elapsed()).min(STOP_POLL);
            if patience.is_zero() {
                return Err(WaitError::TimedOut);
            }
            let until = Instant::now() + patience;
            self.inbox.reserve(READ_BYTES);
            let input = self.input.as_ref().ok_or(WaitError::Closed)?;
            let is_sent = self.shortcut.write(input, &mut self.outbox);
            if is_sent && self.is_unhurried {
                self.shortcut.give_way();
            }
            if !(is_sent && self.shortcut.read(&self.output, &mut self.inbox, patience)) {
                self.reactor.clone().run(self.exchange(until))?;
            }
        }
    }

    /// Writes or reads once, whichever can be done first: an engine may fill its pipe before it
    /// empties ours.
    async fn exchange(&mut self, until: Instant) -> Result<(), WaitError> {
        let input = self.input.as_mut().ok_or(WaitError::Closed)?;
        tokio::select! {
            biased;
            written = input.write(&self.outbox), if !self.outbox.is_empty() => {
                self.outbox.drain(..written.map_err(|_| WaitError::Closed)?);
            }
            read = self.output.read_buf(&mut self.inbox) => {
                if matches!(read, Ok(0) | Err(_)) {
                    return Err(WaitError::Closed);
                }
            }
            // A child of the engine may hold its pipes open after it has died.
            () = sleep_until(until.into()) => if self.child.try_wait().is_ok_and(|status| status.is_some()) {
                return Err(WaitError::Closed);
            }
        }
        Ok(())
    }

    /// The first `searched` bytes of the inbox are known to hold no line feed.
    fn take_lines<T>(
        &mut self,
        mut searched: usize,
        read: &mut impl FnMut(&str) -> Option<T>,
    ) -> Option<T> {
        let mut start = 0;
        let mut found = None;
        while found.is_none()
            && let Some(length) = memchr::memchr(b'\n', &self.inbox[searched..])
        {
            let line = self.inbox[start..searched + length].trim_ascii();
            self.transcript.borrow_mut().note(Channel::Received, line);
            // The strict check is much the faster.
            let text =
                str::from_utf8(line).map_or_else(|_| String::from_utf8_lossy(line), Into::into);
            found = read(text.trim_start_matches('\u{feff}'));
            searched += length + 1;
            start = searched;
        }
        self.inbox.drain(..start);
        found
    }

    /// Sends what is due without waiting for a reply.
    pub(crate) fn flush(&mut self) -> bool {
        let Some(input) = &mut self.input else { return false };
        if self.outbox.is_empty() {
            return true;
        }
        let written =
            self.reactor.run(async { timeout(GRACE, input.write_all(&self.outbox)).await });
        self.outbox.clear();
        matches!(written, Ok(Ok(())))
    }

    /// How the engine has ended, if it does so shortly. Its last words are then in the transcript.
    pub(crate) fn exit_status(&mut self) -> Option<ExitStatus> {
        self.reactor.run(async {
            let stopwatch = Stopwatch::start();
            let status = loop {
                if let Ok(status) = timeout(STOP_POLL, self.child.wait()).await {
                    break status.ok();
                }
                if stopwatch.elapsed() >= GRACE {
                    break Some(self.child.try_wait().ok()??);
                }
            };
            if !self.drain.is_finished() {
                let _ = timeout(STOP_POLL, &mut self.drain).await;
            }
            status
        })
    }

    /// Says `quit`, and tells whether the engine obeyed.
    pub(crate) fn quit(&mut self) -> bool {
        self.send("quit");
        self.flush() && self.exit_status().is_some()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.group = None;
        self.input = None;
        self.drain.abort();
        // Reaped here, so that no zombie outlives the game.
        let _ = self.reactor.run(async { timeout(GRACE, self.child.kill()).await });
    }
}

async fn drain(errors: ChildStderr, transcript: Rc<RefCell<Transcript>>) {
    let mut errors = BufReader::with_capacity(READ_BYTES, errors);
    let mut line = Vec::new();
    while let Ok(1..) = (&mut errors).take(READ_BYTES as u64).read_until(b'\n', &mut line).await {
        transcript.borrow_mut().note(Channel::StandardError, line.trim_ascii_end());
        line.clear();
        tokio::task::consume_budget().await;
    }
}
