//! Games as strict PGN.

use kriegbench_board::{Color, Ending};
use kriegbench_notation::kriegspiel;
use kriegbench_notation::pgn::Writer;
use kriegbench_referee::Answer;
use kriegbench_tournament::{Conditions, Game, Step};

use crate::game::{first_move_number, note_text};

/// How to write games.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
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
    let mut text = String::new();
    let mut writer = Writer::new(&mut text);
    for (name, value) in tags(game, conditions, style) {
        value.inspect(|value| writer.tag(name, value));
    }
    write_moves(&mut writer, game, steps, style);
    writer.finish(game.record.outcome.result());
    text
}

/// The line by which a game is known again in a file.
pub fn identity(game: &Game) -> String {
    format!("[GameId \"{}/{}\"]", game.id(), game.record.digest())
}

fn tags(
    game: &Game,
    conditions: &Conditions,
    style: &Style,
) -> Vec<(&'static str, Option<String>)> {
    let record = &game.record;
    let variant =
        record.variant.tag().filter(|_| record.variant.is_open() || style.tags_kriegspiel);
    let termination = match record.outcome.ending {
        Ending::Adjudication | Ending::MaxPlies => "adjudication",
        Ending::Time => "time forfeit",
        Ending::Crash | Ending::Stall => "abandoned",
        Ending::IllegalMove | Ending::Nonsense => "rules infraction",
        _ => "normal",
    };
    let text = |text: &str| Some(text.to_owned());
    // After the seven that every game has, the standard wants them in alphabetical order.
    vec![
        ("Event", text(style.event.as_deref().unwrap_or("?"))),
        ("Site", text(style.site.as_deref().unwrap_or("?"))),
        ("Date", text("????.??.??")),
        ("Round", Some((game.pair + 1).to_string())),
        ("White", text(game.name(Color::White))),
        ("Black", text(game.name(Color::Black))),
        ("Result", text(record.outcome.result())),
        ("Ending", text(record.outcome.ending.word())),
        ("FEN", record.has_own_start().then(|| record.start_fen())),
        ("GameId", Some(format!("{}/{}", game.id(), record.digest()))),
        (
            kriegspiel::RULES_TAG,
            (!record.variant.is_open()).then(|| conditions.referee.name.to_owned()),
        ),
        ("PlyCount", Some(record.plies().to_string())),
        ("Seed", Some(record.seed.to_string())),
        ("SetUp", record.has_own_start().then(|| "1".to_owned())),
        ("Termination", text(termination)),
        ("Variant", variant.map(str::to_owned)),
    ]
}

fn write_moves(writer: &mut Writer<'_>, game: &Game, steps: &[Step], style: &Style) {
    let (mut number, mut failed) = (first_move_number(&game.record), Vec::new());
    let opening_plies = game.record.opening().split_whitespace().count() as u64;
    for step in steps.iter().filter(|step| step.is_heard_by(style.viewer)) {
        let (text, mut comment) = (step.text(style.viewer), Vec::new());
        match step.answer {
            Some(Answer::Moved(said)) => {
                comment.push(kriegspiel::comment(&said, &std::mem::take(&mut failed)))
            }
            Some(answer) => {
                failed.push(kriegspiel::failed_attempt(text, answer));
                continue;
            }
            None if step.ply == opening_plies => comment.push("book".to_owned()),
            None => {}
        }
        comment.extend(
            step.note
                .filter(|_| style.is_annotated && step.is_seen_by(style.viewer))
                .map(note_text),
        );
        writer.play(number, step.side, text);
        if !comment.is_empty() {
            writer.comment(&comment.join(" "));
        }
        number += u64::from(step.side == Color::Black);
    }
    // A forfeit can end a game in the middle of a turn.
    if !failed.is_empty() {
        writer.comment(&format!("unfinished (:{})", failed.join(",")));
    }
}
