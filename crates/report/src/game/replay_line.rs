//! The command that plays a game again.

use std::fmt::Display;

use kriegbench_tournament::{Fixture, Harness, Opening, Record};

/// A whole `play` command that gives this game on any machine, or says why it cannot.
pub fn replay_line(fixture: &Fixture<'_>, record: &Record, harness: &Harness) -> String {
    let has_person = fixture.engines.iter().any(|entrant| entrant.is_human());
    if record.is_imported() && (has_person || record.known_seed().is_none()) {
        return "# The game was imported, so it has no replay line.".to_owned();
    }
    let conditions = &fixture.conditions;
    let variant = conditions.variant;
    let mut line = "kriegbench play".to_owned();
    let mut flag = |name: &str, value: &dyn Display| {
        line += &format!(" --{name} {}", shell_quote(&value.to_string()));
    };

    flag("seed", &fixture.seed);
    flag("variant", &variant);
    if !variant.is_open() {
        flag("rules", &conditions.referee.name);
    }

    let draws = conditions.draws;
    let default_draws = variant.default_draws();
    if draws.reversible_plies != default_draws.reversible_plies {
        flag("reversible-plies", &draws.reversible_plies);
    }
    if draws.repetition != default_draws.repetition {
        flag("repetition", &draws.repetition);
    }
    if draws.max_plies != default_draws.max_plies {
        flag("max-plies", &draws.max_plies);
    }

    if let Some(fen) = &conditions.start_fen {
        flag("fen", fen);
    }
    let default_opening = Opening::default_for(variant, conditions.start_fen.is_some());
    if !record.opening().is_empty() || conditions.opening != default_opening {
        flag("opening", &record.opening());
    }

    let [white, black] = &fixture.engines;
    flag("white", &white.spec());
    flag("black", &black.spec());
    flag("expect", &record.digest());
    for assignment in conditions.adjudication_overrides() {
        flag("set", &assignment);
    }
    format!("{line}  # {harness}")
}

/// `value` as one word of a shell. `shlex` would also quote every spec, for its `=` and `,`.
pub fn shell_quote(value: &str) -> String {
    let is_safe =
        |character: char| character.is_ascii_alphanumeric() || "=,._/+-".contains(character);
    if !value.is_empty() && value.chars().all(is_safe) {
        return value.to_owned();
    }
    format!("'{}'", value.replace('\'', r"'\''"))
}
