//! The command that plays a game again.

use std::fmt::Display;

use kriegbench_board::{Color, side_name};
use kriegbench_game::{Error, Game, Opening, Record, ScheduledGame};
use kriegbench_tournament::store::Commit;
use kriegbench_tournament::{Harness, Run, config};

/// The replay line of one of the games of `run`.
pub fn stored_replay_line(run: &Run, game: &Game) -> Result<String, Error> {
    Ok(replay_line_in(run, &run.scheduled(game)?, &game.record))
}

/// The replay line of a game that engines of `run` have played, stored or not.
pub fn replay_line_in(run: &Run, scheduled: &ScheduledGame<'_>, record: &Record) -> String {
    let commits = scheduled.engines.map(|engine| run.commit_of(engine));
    replay_line(scheduled, record, run.harness(), commits)
}

/// A whole `play` command that gives this game on any machine, or says why it cannot. `commits` are
/// those of White's engine and of Black's.
pub fn replay_line(
    scheduled: &ScheduledGame<'_>,
    record: &Record,
    harness: &Harness,
    commits: [Option<&Commit>; 2],
) -> String {
    let has_person = scheduled.engines.iter().any(|engine| engine.is_human());
    if record.is_imported() && (has_person || record.known_seed().is_none()) {
        return "# The game was imported, so it has no replay line.".to_owned();
    }
    let conditions = &scheduled.conditions;
    let variant = conditions.variant;
    let mut line = "kriegbench play".to_owned();
    let mut flag = |name: &str, value: &dyn Display| {
        line += &format!(" --{name} {}", shell_quote(&value.to_string()));
    };

    flag("seed", &scheduled.seed);
    flag("variant", &variant);
    if !variant.has_perfect_info() {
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
    if !record.opening.is_empty() || conditions.opening != default_opening {
        flag("opening", &record.opening);
    }

    let [white, black] = &scheduled.engines;
    flag("white", &config::spec::write(white));
    flag("black", &config::spec::write(black));
    for (side, commit) in Color::ALL.into_iter().zip(commits) {
        if let Some(commit) = commit {
            flag(&format!("{}-commit", side_name(side)), &commit.label());
        }
    }
    flag("expect", &record.digest());
    for assignment in config::adjudication_overrides(conditions) {
        flag("set", &assignment);
    }
    // cmd.exe has no comments.
    if cfg!(windows) { line } else { format!("{line}  # {harness}") }
}

/// `value` as one word of this system's shell.
pub fn shell_quote(value: &str) -> String {
    if cfg!(windows) { windows_quote(value) } else { posix_quote(value) }
}

fn is_plain(value: &str, signs: &str) -> bool {
    !value.is_empty() && value.chars().all(|c| c.is_ascii_alphanumeric() || signs.contains(c))
}

/// `shlex` would also quote every spec, for its `=` and `,`.
fn posix_quote(value: &str) -> String {
    if is_plain(value, "=,._/+-") {
        return value.to_owned();
    }
    format!("'{}'", value.replace('\'', r"'\''"))
}

/// For cmd.exe, whose quotes do not stop `%NAME%` from expanding, and programs' own splitting.
fn windows_quote(value: &str) -> String {
    if is_plain(value, r"=._/+-:\") {
        return value.to_owned();
    }
    let mut quoted = String::from('"');
    let mut backslashes = 0;
    // Backslashes are doubled only before a quotation mark.
    for character in value.chars() {
        match character {
            '"' => quoted += &format!("{}\"\"", "\\".repeat(backslashes)),
            '%' => quoted += &format!("{}\"^%\"", "\\".repeat(backslashes)),
            _ => quoted.push(character),
        }
        backslashes = if character == '\\' { backslashes + 1 } else { 0 };
    }
    quoted + &"\\".repeat(backslashes) + "\""
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_quoted_for_windows() {
        for (value, quoted) in [
            (r"C:\bots\a.exe", r"C:\bots\a.exe"),
            ("", r#""""#),
            ("particles=4,probe_fee=1", r#""particles=4,probe_fee=1""#),
            (r#"name="a & b""#, r#""name=""a & b""""#),
            (r"my bots\", r#""my bots\\""#),
            ("5%x", r#""5"^%"x""#),
        ] {
            assert_eq!(windows_quote(value), quoted);
        }
    }
}
