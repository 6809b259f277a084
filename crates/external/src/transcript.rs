//! What was exchanged with an engine: always its last lines, and on request all of it.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::fmt;
use std::io::Write;
use std::sync::{Arc, Mutex, PoisonError};

const KEPT_LINES: usize = 40;
/// A longer line keeps its two ends.
const KEPT_BYTES: usize = 600;
/// A shorter value, such as a number of threads, is in any line by chance.
const SECRET_BYTES: usize = 4;

/// A file that gets every line exchanged with every engine.
#[derive(Clone)]
pub struct Log(Arc<Mutex<dyn Write + Send>>);

impl Log {
    /// Logs to `out`. A log that cannot be written does not stop a game.
    pub fn new(out: impl Write + Send + 'static) -> Self {
        Self(Arc::new(Mutex::new(out)))
    }

    pub fn write_line(&self, line: fmt::Arguments<'_>) {
        let text = format!("{line}\n");
        let _ = self.0.lock().unwrap_or_else(PoisonError::into_inner).write_all(text.as_bytes());
    }
}

/// Which way a line went, by the mark that it is shown with.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Channel {
    Sent = b'>',
    Received = b'<',
    StandardError = b'!',
}

/// `text` with `$NAME` in the place of each value of `env`.
pub fn redact(text: &str, env: &[(String, String)]) -> String {
    let mut secrets: Vec<_> = env.iter().filter(|(_, value)| value.len() >= SECRET_BYTES).collect();
    // One value may hold another.
    secrets.sort_by_key(|(_, value)| Reverse(value.len()));
    let hide = |text: String, (name, value): &(_, String)| text.replace(value, &format!("${name}"));
    secrets.into_iter().fold(text.to_owned(), hide)
}

pub(crate) struct Transcript {
    env: Vec<(String, String)>,
    lines: VecDeque<Vec<u8>>,
    /// The log, and the engine's name in it.
    pub(crate) log: Option<(Log, String)>,
}

impl Transcript {
    pub(crate) fn new(env: Vec<(String, String)>) -> Self {
        Self { env, lines: VecDeque::new(), log: None }
    }

    pub(crate) fn note(&mut self, channel: Channel, line: &[u8]) {
        let is_secret =
            |(_, value): &(_, String)| memchr::memmem::find(line, value.as_bytes()).is_some();
        if channel != Channel::Sent && self.env.iter().any(is_secret) {
            self.keep(channel, redact(&String::from_utf8_lossy(line), &self.env).as_bytes());
        } else {
            self.keep(channel, line);
        }
    }

    fn keep(&mut self, channel: Channel, line: &[u8]) {
        if let Some((log, name)) = &self.log {
            let mark = char::from(channel as u8);
            log.write_line(format_args!("{name} {mark} {}", String::from_utf8_lossy(line)));
        }
        // The oldest line's memory is used again, so a flood allocates nothing.
        let oldest = if self.lines.len() == KEPT_LINES { self.lines.pop_front() } else { None };
        let mut kept = oldest.unwrap_or_else(|| Vec::with_capacity(KEPT_BYTES));
        kept.clear();
        kept.extend([channel as u8, b' ']);
        if line.len() > KEPT_BYTES {
            kept.extend_from_slice(&line[..KEPT_BYTES / 2]);
            kept.extend_from_slice(" … ".as_bytes());
            kept.extend_from_slice(&line[line.len() - KEPT_BYTES / 2..]);
        } else {
            kept.extend_from_slice(line);
        }
        self.lines.push_back(kept);
    }

    pub(crate) fn clear(&mut self) {
        self.lines.clear();
    }
}

/// The last lines, with nothing in them that could steer a terminal.
impl fmt::Display for Transcript {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for line in &self.lines {
            writeln!(f, "{}", String::from_utf8_lossy(line).replace(char::is_control, " "))?;
        }
        Ok(())
    }
}
