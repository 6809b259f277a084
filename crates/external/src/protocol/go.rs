//! `go` and its limits.

use std::fmt::Write;
use std::time::Duration;

use kriegbench_board::{Clock, Color, Limits};
use kriegbench_referee::Attempt;

use super::value_of;

/// Room for a line with both clocks, so that it seldom has to grow.
const USUAL_BYTES: usize = 64;
const CLOCK_KEYS: [[&str; 2]; Color::NUM] = [["wtime", "winc"], ["btime", "binc"]];

/// The words that end the list after `searchmoves`.
const KEYWORDS: [&str; 11] = [
    "ponder",
    "wtime",
    "btime",
    "winc",
    "binc",
    "movestogo",
    "depth",
    "nodes",
    "mate",
    "movetime",
    "infinite",
];

/// A `go`, as an engine reads it.
pub(crate) struct Go<'a> {
    pub(crate) limits: Limits<'a>,
    /// The moves to choose from. Empty for all.
    pub(crate) search_moves: Vec<&'a str>,
    pub(crate) is_infinite: bool,
    pub(crate) is_ponder: bool,
}

impl<'a> Go<'a> {
    pub(crate) fn read(line: &'a str) -> Self {
        let words = || line.split_whitespace();
        let listed = words().skip_while(|&word| word != "searchmoves").skip(1);
        Self {
            limits: read_go(line),
            search_moves: listed.take_while(|word| !KEYWORDS.contains(word)).collect(),
            is_infinite: words().any(|word| word == "infinite"),
            is_ponder: words().any(|word| word == "ponder"),
        }
    }

    /// Whether `bestmove` must wait for another command.
    pub(crate) fn is_open_ended(&self) -> bool {
        self.is_infinite || self.is_ponder
    }
}

pub(crate) fn write_go(limits: &Limits<'_>, candidates: &[Attempt]) -> String {
    let mut line = String::with_capacity(USUAL_BYTES) + "go";
    let mut add = |key: &str, value: Option<u128>| {
        if let Some(value) = value {
            // Writing to a string cannot fail.
            let _ = write!(line, " {key} {value}");
        }
    };
    for (clock, [time, _]) in limits.clocks.iter().zip(CLOCK_KEYS) {
        // Many engines take a time of 0 to mean that there is no clock.
        add(time, clock.map(|clock| clock.left.as_millis().max(1)));
    }
    for (clock, [_, increment]) in limits.clocks.iter().zip(CLOCK_KEYS) {
        let millis = clock.map(|clock| clock.increment.as_millis());
        add(increment, millis.filter(|&millis| millis > 0));
    }
    let moves_to_go = limits.clocks.iter().find_map(|clock| clock.as_ref()?.moves_to_go);
    add("movestogo", moves_to_go.map(u128::from));
    add("nodes", limits.nodes.map(u128::from));
    add("depth", limits.depth.map(u128::from));
    add("movetime", limits.move_time.map(|time| time.as_millis()));
    if !candidates.is_empty() {
        line.push_str(" candidates");
    }
    for attempt in candidates {
        let _ = write!(line, " {attempt}");
    }
    line
}

fn read_go(line: &str) -> Limits<'static> {
    // A clock that has run out may be sent as negative.
    let number = |key| value_of(line, key)?.parse::<i64>().ok().map(|number| number.max(0) as u64);
    let small = |key| number(key).map(|number| number.min(u32::MAX.into()) as u32);
    let time = |key| small(key).map(|milliseconds| Duration::from_millis(milliseconds.into()));
    let clocks = CLOCK_KEYS.map(|[left, increment]| {
        Some(Clock {
            left: time(left)?,
            increment: time(increment).unwrap_or_default(),
            moves_to_go: small("movestogo"),
        })
    });
    Limits {
        nodes: number("nodes"),
        depth: small("depth"),
        move_time: time("movetime"),
        clocks,
        ..Limits::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn limits_read_back_as_they_were_written() {
        for line in [
            "go",
            "go wtime 900 btime 1000 winc 10 movestogo 3 nodes 5",
            "go btime 7 depth 2 movetime 30",
        ] {
            assert_eq!(write_go(&read_go(line), &[]), line);
        }
        assert_eq!(write_go(&read_go("go wtime -5 searchmoves e2e4 depth x"), &[]), "go wtime 1");
    }
}
