//! Progress on standard error: a bar on a terminal, and a plain line now and then in a log.

use std::cell::Cell;
use std::time::{Duration, Instant};

use indicatif::{HumanCount, ProgressBar, ProgressStyle};
use kriegbench_experiments::Update;
use kriegbench_report::numbers::{duration, roughly};

use crate::deadline::Deadline;
use crate::exit::tell;

const LINE_INTERVAL: Duration = Duration::from_secs(10);

pub(crate) struct Meter {
    bar: ProgressBar,
    /// The games that were there at the start, which say nothing of the pace.
    done_before: u64,
    /// Those that the forecast adds to them.
    expected: u64,
    deadline: Option<Deadline>,
    started: Instant,
    /// The present phase, and its start.
    phase: Cell<(&'static str, Instant)>,
    last_line: Cell<Instant>,
}

impl Meter {
    pub(crate) fn new(done_before: u64, expected: u64, deadline: Option<Deadline>) -> Self {
        let bar = ProgressBar::no_length().with_style(style("{bar:20} {wide_msg}"));
        let started = Instant::now();
        Self {
            bar,
            done_before,
            expected,
            deadline,
            started,
            phase: ("", started).into(),
            last_line: started.into(),
        }
    }

    pub(crate) fn show(&self, update: Update<'_>) {
        let left_after = |done: u64, to_go: u64| {
            self.fill(done, done + to_go);
            self.time_left(self.started, done.saturating_sub(self.done_before) as f64, to_go as f64)
        };
        let text = match update {
            Update::Games { done, total, score } => {
                let left = left_after(done, total.saturating_sub(done));
                format!("{}/{} games{left}  {score}", HumanCount(done), HumanCount(total))
            }
            Update::OpenEnded { done, to_go, note } => {
                match to_go.unwrap_or((self.done_before + self.expected).saturating_sub(done)) {
                    0 => format!("{} games{}  {note}", HumanCount(done), left_after(done, 0)),
                    to_go => {
                        let (total, left) =
                            (HumanCount(roughly(done + to_go)), left_after(done, to_go));
                        format!("{} of about {total} games{left}  {note}", HumanCount(done))
                    }
                }
            }
            Update::Note(text) => text.to_owned(),
            Update::Phase { name, share } => {
                if self.phase.get().0 != name {
                    self.phase.set((name, Instant::now()));
                }
                let percent = (100.0 * share) as u64;
                self.fill(percent, 100);
                format!(
                    "{name}: {percent}%{}",
                    self.time_left(self.phase.get().1, share, 1.0 - share)
                )
            }
        };
        self.say(text);
    }

    /// Clears the bar, and gives the time that the work took.
    pub(crate) fn finish(self) -> Duration {
        self.started.elapsed()
    }

    fn fill(&self, done: u64, total: u64) {
        self.bar.set_length(total);
        self.bar.set_position(done);
    }

    /// The words for the time of the work `to_go`, if so much is `done` since `start`. Rounds are alike, so
    /// the mean pace foretells better than the latest.
    fn time_left(&self, start: Instant, done: f64, to_go: f64) -> String {
        if done == 0.0 || to_go == 0.0 {
            return String::new();
        }
        let seconds = start.elapsed().as_secs_f64() * to_go / done;
        match self.deadline.map(|deadline| deadline.left().as_secs_f64()) {
            Some(most) if most < seconds => format!(", but only {} left", duration(most)),
            _ => format!(", {} left", duration(seconds)),
        }
    }

    fn say(&self, text: String) {
        if !self.bar.is_hidden() {
            self.bar.set_message(text);
        } else if self.last_line.get().elapsed() >= LINE_INTERVAL {
            self.last_line.set(Instant::now());
            tell(text.trim_end());
        }
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar())
}
