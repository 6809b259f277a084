//! Progress on standard error: a bar on a terminal, and a plain line now and then in a log.

use std::time::{Duration, Instant};

use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressStyle};

use crate::exit::tell;

const LINE_INTERVAL: Duration = Duration::from_secs(10);

pub(crate) struct Meter {
    bar: ProgressBar,
    done_before: u64,
    total: u64,
    started: Instant,
    last_line: Instant,
}

impl Meter {
    pub(crate) fn new(done_before: u64, total: u64) -> Self {
        let style = ProgressStyle::with_template("{bar:20} {wide_msg}")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::new(total).with_style(style).with_position(done_before);
        Self { bar, done_before, total, started: Instant::now(), last_line: Instant::now() }
    }

    /// For work that will do more than its schedule has yet.
    pub(crate) fn set_total(&mut self, total: u64) {
        self.total = total;
        self.bar.set_length(total);
    }

    pub(crate) fn show(&mut self, done: u64, score: &str) {
        let mut text = format!("{}/{} games", HumanCount(done), HumanCount(self.total));
        if done > self.done_before {
            // Rounds are alike, so the mean pace foretells better than the latest.
            let to_come = self.total.saturating_sub(done) as f64 / (done - self.done_before) as f64;
            text = format!(
                "{text}, {:#} left  {score}",
                HumanDuration(self.started.elapsed().mul_f64(to_come))
            );
        }
        self.bar.set_position(done);
        self.say(text);
    }

    /// For work that ends when it knows enough, and so has no time left to show.
    pub(crate) fn show_open_ended(&mut self, text: String) {
        if let Ok(style) = ProgressStyle::with_template("{spinner} {wide_msg}") {
            self.bar.set_style(style);
        }
        self.bar.tick();
        self.say(text);
    }

    /// For work in phases, of which the present one has done this `share`.
    pub(crate) fn show_phase(&mut self, phase: &str, share: f64) {
        let percent = (100.0 * share) as u64;
        self.bar.set_length(100);
        self.bar.set_position(percent);
        self.say(format!("{phase}: {percent}%"));
    }

    fn say(&mut self, text: String) {
        if !self.bar.is_hidden() {
            self.bar.set_message(text);
        } else if self.last_line.elapsed() >= LINE_INTERVAL {
            self.last_line = Instant::now();
            tell(text.trim_end());
        }
    }

    pub(crate) fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
