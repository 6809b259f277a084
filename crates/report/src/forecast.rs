//! How long the games of a command will take, and what fits in its time.

use std::time::Duration;

use kriegbench_tournament::Config;
use kriegbench_tournament::runner::Pace;
use serde_json::{Value, json};

use crate::json::round;
use crate::numbers::{count_of, duration, roughly};

pub struct TimeForecast {
    /// Those that it should take.
    pub games: u64,
    pub pace: Pace,
    /// What the command is given, and what it has of that for games.
    pub time: Duration,
    pub playing_time: Duration,
}

impl TimeForecast {
    fn games_in_time(&self) -> u64 {
        self.pace.games_in(self.playing_time) as u64
    }

    pub(crate) fn words(&self, config: &Config) -> String {
        let (games, fitting) = (self.games as f64, self.games_in_time());
        let mut text = format!(
            "That should take {}: {} on {}, and {} of CPU time. In {}, about {} fit",
            if config.experiment.is_tournament() {
                count_of(self.games, "game")
            } else {
                format!("about {}", count_of(roughly(self.games), "game"))
            },
            duration(self.pace.seconds(games)),
            count_of(self.pace.threads, "thread"),
            duration(self.pace.cpu_seconds(games)),
            duration(self.time.as_secs_f64()),
            count_of(roughly(fitting), "game"),
        );
        if config.experiment.is_tournament() {
            let pairs = fitting / (config.games() / config.pairs).max(1);
            text += &format!(", which is {} for each pairing", count_of(pairs, "pair"));
        }
        text + if fitting < self.games { ". It will probably not finish." } else { "." }
    }

    /// The forecast of so many `games`, with their times if there is a `timing`.
    pub(crate) fn json(games: u64, timing: Option<&Self>) -> Value {
        json!({
            "games": games,
            "seconds": timing.map(|it| round(it.pace.seconds(games as f64), 2)),
            "cpu_seconds": timing.map(|it| round(it.pace.cpu_seconds(games as f64), 2)),
            "threads": timing.map(|it| it.pace.threads),
            "games_in_time": timing.map(Self::games_in_time),
        })
    }
}

/// That a command's `time` ran out, and what the games that it should still take would need, if
/// it has `played` so many in this time.
pub fn out_of_time(time: Duration, games_to_go: u64, played: u64, elapsed: Duration) -> String {
    let mut text = format!("the time of {} ran out", duration(time.as_secs_f64()));
    if games_to_go > 0 {
        text += &format!(", with about {} to go", count_of(roughly(games_to_go), "game"));
    }
    if games_to_go > 0 && played > 0 {
        let seconds = elapsed.as_secs_f64() * games_to_go as f64 / played as f64;
        text += &format!(", or {} at this pace", duration(seconds));
    }
    text
}
