//! The `kriegspiel` line, and the draw rules that it shares with the option `Rules`.

use kriegbench_board::{DrawRules, Position, Rules, side_name, side_named};
use kriegbench_referee::{RuleSet, Setup};

use super::value_of;

pub(crate) fn write_draws(draws: DrawRules) -> String {
    let repetition = if draws.repetition { "on" } else { "off" };
    format!(
        "reversible {} repetition {repetition} maxplies {}",
        draws.reversible_plies, draws.max_plies
    )
}

/// `draws`, with whatever `line` says in its place.
pub(crate) fn read_draws(line: &str, mut draws: DrawRules) -> DrawRules {
    let number = |key| value_of(line, key)?.parse().ok();
    draws.reversible_plies = number("reversible").unwrap_or(draws.reversible_plies);
    draws.max_plies = number("maxplies").unwrap_or(draws.max_plies);
    draws.repetition = value_of(line, "repetition").map_or(draws.repetition, |word| word == "on");
    draws
}

pub(crate) fn write_setup(setup: &Setup) -> String {
    let side = side_name(setup.side);
    let rules = setup.rules.name;
    let draws = write_draws(setup.draws);
    format!("kriegspiel side {side} rules {rules} {draws} seed {} fen {}", setup.seed, setup.start)
}

/// Reads the words after `kriegspiel`.
pub(crate) fn read_setup(line: &str) -> Result<Setup, String> {
    let (keys, fen) =
        line.split_once(" fen ").map_or((line, None), |(keys, fen)| (keys, Some(fen)));
    let side =
        value_of(keys, "side").and_then(side_named).ok_or("`side` must be white or black")?;
    let rules = value_of(keys, "rules")
        .map_or(Some(RuleSet::STANDARD), RuleSet::named)
        .ok_or("unknown `rules`")?;
    let seed = value_of(keys, "seed")
        .map_or(Ok(0), str::parse)
        .map_err(|_| "`seed` must be a whole number")?;
    let start = fen
        .map_or_else(|| Ok(Position::start()), str::parse)
        .map_err(|error| format!("bad FEN: {error}"))?;
    Ok(Setup::new(side, rules, read_draws(keys, DrawRules::KRIEGSPIEL), start, seed))
}
