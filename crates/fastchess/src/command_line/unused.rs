//! The flags and words of a match that are valid, and yet have no effect.

use super::flags::{Flag, Flags};
use crate::Match;

/// The flags that add up key by key when they are given again. Of any other, only the last counts.
const MERGED_FLAGS: &[&str] = &["-openings", "-draw", "-resign"];

pub(crate) fn warnings(flags: &Flags<'_>, given: &Match) -> Vec<String> {
    let mut warnings = Vec::new();
    for (index, &flag) in flags.in_order.iter().enumerate() {
        let later = &flags.in_order[index + 1..];
        if let Some(reason) = why_unused(flag, later, flags, given) {
            warnings.push(format!("{} has no effect: {reason}", flag.origin()));
            continue;
        }
        // A word gives way to a later one of its own flag, and to these.
        let rivals: Vec<Flag<'_>> = match flag.name {
            "-engine" => flags.all("-each").collect(),
            name if name == "-each" || MERGED_FLAGS.contains(&name) => {
                later.iter().copied().filter(|other| other.name == name).collect()
            }
            _ => Vec::new(),
        };
        for (place, word) in flag.words.iter().enumerate() {
            let rest = Flag { name: flag.name, words: &flag.words[place + 1..] };
            let reason = overruled_by(word, rest, &rivals).or_else(|| why_idle(flag, word, given));
            if let Some(reason) = reason {
                warnings.push(format!("{} {word} has no effect: {reason}", flag.name));
            }
        }
    }
    warnings
}

fn why_unused(
    flag: Flag<'_>,
    later: &[Flag<'_>],
    flags: &Flags<'_>,
    given: &Match,
) -> Option<String> {
    let config = &given.config;
    let overrules = |other: &&Flag<'_>| match flag.name {
        "-engine" | "-each" => false,
        "-games" | "-repeat" => {
            matches!(other.name, "-games" | "-repeat") && is_single(**other) != is_single(flag)
        }
        name => other.name == name && other.words != flag.words && !MERGED_FLAGS.contains(&name),
    };
    if let Some(winner) = later.iter().rfind(overrules) {
        return Some(format!("{} takes its place", winner.origin()));
    }
    let reason = match flag.name {
        "-draw" | "-resign" | "-maxmoves" | "-tb" if !config.variants[0].has_perfect_info() => {
            "Kriegspiel games are not adjudicated"
        }
        "-event" | "-site" | "-crc32" if given.pgn.is_none() => "there is no -pgnout",
        "-tbpieces" | "-tbignore50" | "-tbadjudicate" if !flags.has("-tb") => "there is no -tb",
        "-seeds" if flags.last("-tournament").is_none_or(|flag| flag.words != ["gauntlet"]) => {
            "there is no -tournament gauntlet"
        }
        "-show-latency" if !flags.last("-log").is_some_and(logs_info) => {
            "latencies go to a -log with level=info"
        }
        "-report"
            if !given.is_pentanomial && flag.words.iter().any(|word| word == "penta=true") =>
        {
            "there are no pairs with -games 1, cutechess's output or the bayesian model"
        }
        _ => return None,
    };
    Some(reason.to_owned())
}

fn logs_info(flag: Flag<'_>) -> bool {
    matches!(flag.values("level").last(), Some("info" | "trace"))
}

fn is_single(flag: Flag<'_>) -> bool {
    flag.words == ["1"]
}

/// Names the last word that gives the key of `word` another value, in `rest` or else in `rivals`.
fn overruled_by(word: &str, rest: Flag<'_>, rivals: &[Flag<'_>]) -> Option<String> {
    let key = key_of(word)?;
    let mut last = None;
    for flag in std::iter::once(&rest).chain(rivals) {
        if let Some(other) = flag.words.iter().rfind(|other| key_of(other) == Some(key)) {
            last = Some((flag.name, other));
        }
    }
    // These two keys fall back to their defaults in a later flag that lacks them.
    if MERGED_FLAGS.contains(&rest.name)
        && matches!(key, "order" | "score")
        && !matches!(word, "order=sequential" | "score=0")
        && let Some(rival) = rivals.last()
        && rival.words.iter().all(|other| key_of(other) != Some(key))
    {
        return Some(format!("{} takes its place", rival.origin()));
    }
    let (name, other) = last?;
    if other == word { None } else { Some(format!("{name} {other} takes its place")) }
}

fn key_of(word: &str) -> Option<&str> {
    // Patterns add up.
    let (key, _) = word.split_once('=').filter(|&(key, _)| key != "match_line")?;
    Some(if key == "plies" { "depth" } else { key })
}

/// Why a word that stands has nothing to act on.
fn why_idle(flag: Flag<'_>, word: &str, given: &Match) -> Option<String> {
    let engines = &given.config.engines;
    let has_clock = engines.iter().any(|engine| engine.limits.is_timed());
    let is_of_engine = matches!(flag.name, "-engine" | "-each");
    let is_idle = is_of_engine && word.starts_with("timemargin=") && !has_clock;
    is_idle.then(|| "no engine has `tc` or `st`".to_owned())
}
