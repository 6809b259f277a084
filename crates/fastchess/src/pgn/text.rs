//! A game of a match, with fastchess's tags and comments.

use std::fmt::{self, Write};

use chrono::{DateTime, Local};
use kriegbench_board::{Color, Ending, Score};
use kriegbench_external::Search;
use kriegbench_game::{Error, Game, Note};
use kriegbench_notation::pgn::Writer;
use kriegbench_report::game::first_move_number;
use kriegbench_report::pgn::{self, Style};

use crate::Match;
use crate::lines::game::{reason, start_fen};
use crate::output::{Comments, PgnOut};

/// The counts of an `info` line that a comment may have, and what it calls them.
const COUNT_LABELS: [(&str, &str); 5] = [
    ("nodes", "n"),
    ("seldepth", "sd"),
    ("nps", "nps"),
    ("hashfull", "hashfull"),
    ("tbhits", "tbhits"),
];

/// The game with this `index`, as it is `wanted`. If it has just been played, it has `searches`: one for
/// each move after the opening, and one for a forfeit.
pub(crate) fn of_game(
    given: &Match,
    wanted: &PgnOut,
    index: u64,
    game: &Game,
    searches: &[Search],
) -> Result<String, Error> {
    let conditions = &given.config.conditions[0];
    let steps = game.record.steps(conditions, wanted.notation)?;
    if !conditions.variant.has_perfect_info() {
        let (event, site) = (given.event.clone(), given.site.clone());
        let style = Style { event, site, is_annotated: !wanted.is_minimal, ..Style::default() };
        return Ok(pgn::game(game, &steps, conditions, &style));
    }
    let mut text = String::new();
    let mut writer = Writer::new(&mut text);
    write_tags(&mut writer, given, wanted, index, game);
    let book_plies = game.record.opening_plies();
    let mut number = first_move_number(&game.record);
    let mut comment = String::new();
    for (ply, step) in steps.iter().enumerate() {
        writer.play(number, step.side, step.text(None));
        number += u64::from(step.side == Color::Black);
        if wanted.is_minimal {
            continue;
        }
        comment.clear();
        match (ply.checked_sub(book_plies), step.note) {
            (None, _) => comment.push_str("book"),
            (Some(index), Some(note)) => {
                // Writing to a string cannot fail.
                let _ = write_note(&mut comment, note, searches.get(index), &wanted.comments);
            }
            (Some(_), None) => {}
        }
        if ply + 1 == steps.len() && ply >= book_plies {
            let separator = if comment.is_empty() { "" } else { ", " };
            comment.extend([separator, &ending(game, searches)]);
        }
        writer.unbroken_comment(&comment);
    }
    if steps.len() == book_plies && !wanted.is_minimal {
        writer.unbroken_comment(&ending(game, searches));
    }
    writer.finish(game.record.result());
    Ok(text)
}

/// Why the game ended, with the illegal move if that is why.
fn ending(game: &Game, searches: &[Search]) -> String {
    let reason = reason(game);
    match searches.last().and_then(|search| search.best_move.as_ref()) {
        Some(mv) if game.record.outcome.ending == Ending::IllegalMove => {
            format!("{reason}: {mv}")
        }
        _ => reason,
    }
}

fn write_tags(writer: &mut Writer<'_>, given: &Match, wanted: &PgnOut, index: u64, game: &Game) {
    let record = &game.record;
    let local = |seconds| Some(DateTime::from_timestamp(seconds, 0)?.with_timezone(&Local));
    let dates = record.annotations.dates.and_then(|[start, end]| local(start).zip(local(end)));
    let identities = Color::ALL.map(|side| {
        let index = given.config.engine_index(game.name(side));
        index.and_then(|index| given.identities.get(index)).cloned().unwrap_or_default()
    });
    writer.tag("Event", given.event.as_deref().unwrap_or("?"));
    writer.tag("Site", given.site.as_deref().unwrap_or("?"));
    let date = dates.map(|(start, _)| start.format("%Y.%m.%d").to_string());
    writer.tag("Date", date.as_deref().unwrap_or("????.??.??"));
    // The games of a pairing on one opening share their round.
    writer.tag("Round", &(index / given.games_per_round + 1).to_string());
    writer.tag("White", game.name(Color::White));
    writer.tag("Black", game.name(Color::Black));
    writer.tag("Result", record.result());
    for (side, identity) in Color::ALL.iter().zip(&identities).filter(|_| !wanted.is_minimal) {
        for (tag, value) in [("Name", &identity.name), ("Author", &identity.author)] {
            if let Some(value) = value {
                writer.tag(&format!("Engine{side:?}{tag}"), value);
            }
        }
    }
    if record.has_own_start() {
        writer.tag("SetUp", "1");
        writer.tag("FEN", &start_fen(record));
    }
    if let Some(variant) = record.variant.tag() {
        writer.tag("Variant", variant);
    }
    if let Some((start, end)) = dates.filter(|_| !wanted.is_minimal) {
        let seconds = (end - start).num_seconds().max(0);
        writer.tag(
            "GameDuration",
            &format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60),
        );
        writer.tag("GameStartTime", &start.format("%FT%T %z").to_string());
        writer.tag("GameEndTime", &end.format("%FT%T %z").to_string());
    }
    writer.tag("PlyCount", &record.plies().to_string());
    writer.tag("Termination", termination(game));
    match identities.each_ref().map(|identity| &identity.time_control) {
        _ if wanted.is_minimal => {}
        [white, black] if white == black => writer.tag("TimeControl", white),
        [white, black] => {
            writer.tag("WhiteTimeControl", white);
            writer.tag("BlackTimeControl", black);
        }
    }
    writer.tag("Ending", record.outcome.ending.word());
    writer.tag("GameId", &game.pgn_id());
    writer.tag("Seed", &record.seed.to_string());
}

fn termination(game: &Game) -> &'static str {
    match game.record.outcome.ending {
        Ending::IllegalMove => "illegal move",
        ending => pgn::termination(ending),
    }
}

/// There is a `search` if the game has just been played.
fn write_note(
    text: &mut String,
    note: Note,
    search: Option<&Search>,
    wanted: &Comments,
) -> fmt::Result {
    let line = search.and_then(Search::conclusion);
    match line.map_or(note.score, |line| line.score) {
        Some(Score::Centipawns(0)) => text.push_str("0.00"),
        Some(Score::Centipawns(lead)) => {
            let (sign, size) = (if lead < 0 { '-' } else { '+' }, lead.unsigned_abs());
            write!(text, "{sign}{}.{:02}", size / 100, size % 100)?;
        }
        Some(Score::Mate(moves @ 1..)) => write!(text, "+M{}", 2 * i64::from(moves) - 1)?,
        Some(Score::Mate(moves)) => write!(text, "-M{}", -2 * i64::from(moves))?,
        None => {}
    }
    let depth = line.map_or(note.depth, |line| line.depth).unwrap_or(0);
    let time = note.time.as_millis() as i64;
    write!(text, "/{depth} {}", seconds(time))?;
    let Some(search) = search else { return Ok(()) };
    let line = line.unwrap_or_default();
    let has = |key| wanted.keys.contains(&key);
    if has("timeleft") {
        let left = search.time_left.map_or(0, |left| (left.as_millis() as i64 - time).max(0));
        write!(text, ", tl={}", seconds(left))?;
    }
    if has("latency") {
        write!(text, ", latency={}", seconds(time.saturating_sub(line.count("time"))))?;
    }
    for (key, label) in COUNT_LABELS {
        if has(key) {
            write!(text, ", {label}={}", line.count(key))?;
        }
    }
    if has("pv") {
        write!(text, ", pv=\"{}\"", line.pv().collect::<Vec<_>>().join(" "))?;
    }
    for pattern in &wanted.patterns {
        if let Some(found) = search.lines().rfind(|line| pattern.is_match(line)) {
            write!(text, ", line=\"{found}\"")?;
        }
    }
    Ok(())
}

/// Such as `1.250s`.
fn seconds(milliseconds: i64) -> String {
    let (sign, size) = (if milliseconds < 0 { "-" } else { "" }, milliseconds.unsigned_abs());
    format!("{sign}{}.{:03}s", size / 1000, size % 1000)
}
