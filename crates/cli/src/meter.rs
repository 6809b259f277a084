//! Progress on standard error: a bar on a terminal, and a plain line now and then in a log.

use std::cell::Cell;
use std::time::{Duration, Instant};

use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressStyle};
use kriegbench_experiments::Update;

use crate::exit::tell;

const LINE_INTERVAL: Duration = Duration::from_secs(10);

pub(crate) struct Meter {
    bar: ProgressBar,
    /// The games that were there at the start, which say nothing of the pace.
    done_before: u64,
    started: Instant,
    last_line: Cell<Instant>,
}

impl Meter {
    pub(crate) fn new(done_before: u64) -> Self {
        let bar = ProgressBar::no_length().with_style(style("{bar:20} {wide_msg}"));
        Self { bar, done_before, started: Instant::now(), last_line: Instant::now().into() }
    }

    pub(crate) fn show(&self, update: Update<'_>) {
        let text = match update {
            Update::Games { done, total, score } => {
                self.fill(done, total);
                let games = format!("{}/{} games", HumanCount(done), HumanCount(total));
                match self.time_left(done, total) {
                    Some(left) => format!("{games}, {:#} left  {score}", HumanDuration(left)),
                    None => games,
                }
            }
            Update::OpenEnded(text) => {
                self.bar.set_style(style("{spinner} {wide_msg}"));
                self.bar.tick();
                text
            }
            Update::Phase { name, share } => {
                let percent = (100.0 * share) as u64;
                self.fill(percent, 100);
                format!("{name}: {percent}%")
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

    /// Rounds are alike, so the mean pace foretells better than the latest.
    fn time_left(&self, done: u64, total: u64) -> Option<Duration> {
        let played = done.checked_sub(self.done_before).filter(|&games| games > 0)?;
        Some(self.started.elapsed().mul_f64(total.saturating_sub(done) as f64 / played as f64))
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
