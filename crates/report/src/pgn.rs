//! Games as strict PGN.

use kriegbench_board::{Color, Ending};
use kriegbench_game::{Conditions, Game, Step};
use kriegbench_notation::kriegspiel;
use kriegbench_notation::pgn::Writer;
use kriegbench_referee::Answer;

use crate::game::{annotation, first_move_number};

/// The usual size of a game's parts, so that its text seldom has to grow.
const TAG_BYTES: usize = 400;
const STEP_BYTES: usize = 24;

/// How to write games.
#[derive(Clone, Debug, Default)]
pub struct Style {
    /// The tag `Event`.
    pub event: Option<String>,
    /// The tag `Site`.
    pub site: Option<String>,
    /// Whose knowledge is shown. The referee is `None`.
    pub viewer: Option<Color>,
    /// Whether each move gets its score, depth and time, where those were stored.
    pub is_annotated: bool,
    /// Whether Kriegspiel games get a `Variant` tag, which many chess programs refuse.
    pub tags_kriegspiel: bool,
}

/// One game, with the blank line that follows it. It has no date, so equal games give equal bytes.
pub fn game(game: &Game, steps: &[Step], conditions: &Conditions, style: &Style) -> String {
    let mut text = String::with_capacity(TAG_BYTES + STEP_BYTES * steps.len());
    let mut writer = Writer::new(&mut text);
    write_tags(&mut writer, game, conditions, style);
    write_moves(&mut writer, game, steps, style);
    writer.finish(game.record.result());
    text
}

fn write_tags(writer: &mut Writer<'_>, game: &Game, conditions: &Conditions, style: &Style) {
    let record = &game.record;
    let is_kriegspiel = !record.variant.has_perfect_info();
    let mut digits = itoa::Buffer::new();
    writer.tag("Event", style.event.as_deref().unwrap_or("?"));
    writer.tag("Site", style.site.as_deref().unwrap_or("?"));
    writer.tag("Date", "????.??.??");
    writer.tag("Round", digits.format(game.pair + 1));
    writer.tag("White", game.name(Color::White));
    writer.tag("Black", game.name(Color::Black));
    writer.tag("Result", record.result());

    // After the Seven Tag Roster, the standard wants them in alphabetical order.
    writer.tag("Ending", record.outcome.ending.word());
    if record.has_own_start() {
        writer.tag("FEN", &record.start_fen());
    }
    writer.tag("GameId", &game.pgn_id());
    if is_kriegspiel {
        writer.tag(kriegspiel::RULES_TAG, conditions.referee.name);
    }
    writer.tag("PlyCount", digits.format(record.plies()));
    if let Some(seed) = record.known_seed() {
        writer.tag("Seed", digits.format(seed));
    }
    if record.has_own_start() {
        writer.tag("SetUp", "1");
    }
    let is_finished = record.result() != "*";
    writer.tag(
        "Termination",
        if is_finished { termination(record.outcome.ending) } else { "unterminated" },
    );
    if let Some(variant) = record.variant.tag()
        && (!is_kriegspiel || style.tags_kriegspiel)
    {
        writer.tag("Variant", variant);
    }
}

pub fn termination(ending: Ending) -> &'static str {
    match ending {
        Ending::Adjudication | Ending::MaxPlies => "adjudication",
        Ending::Time => "time forfeit",
        Ending::Crash | Ending::Stall => "abandoned",
        Ending::IllegalMove | Ending::Nonsense => "rules infraction",
        _ => "normal",
    }
}

fn write_moves(writer: &mut Writer<'_>, game: &Game, steps: &[Step], style: &Style) {
    let opening_plies = game.record.opening_plies() as u64;
    let mut number = first_move_number(&game.record);
    let mut failed_attempts = Vec::new();
    let mut comment = String::new();
    for step in steps.iter().filter(|step| step.is_heard_by(style.viewer)) {
        let text = step.text(style.viewer);
        comment.clear();
        match step.answer {
            Some(Answer::Moved(announcement)) => {
                comment.push_str(&kriegspiel::comment(&announcement, &failed_attempts));
                failed_attempts.clear();
            }
            Some(answer) => {
                failed_attempts.push(kriegspiel::failed_attempt(text, answer));
                continue;
            }
            None if step.ply == opening_plies => comment.push_str("book"),
            None => {}
        }
        if let Some(note) = step.note
            && style.is_annotated
            && step.is_seen_by(style.viewer)
        {
            if !comment.is_empty() {
                comment.push(' ');
            }
            comment.push_str(&annotation(note));
        }
        writer.play(number, step.side, text);
        if !comment.is_empty() {
            writer.comment(&comment);
        }
        if step.side == Color::Black {
            number += 1;
        }
    }
    // A forfeit can end a game in the middle of a turn.
    if !failed_attempts.is_empty() {
        writer.comment(&format!("unfinished (:{})", failed_attempts.join(",")));
    }
}
