//! Games as strict PGN.

use kriegbench_board::{Color, Ending};
use kriegbench_referee::{Announcement, Answer, Any, CheckLine, Tries, Victim};
use kriegbench_tournament::{Conditions, Game, Step, Variant};

use crate::game::{first_move_number, note_text};

const LINE_WIDTH: usize = 79;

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
    let tags = tags(game, conditions, style);
    let tags: String = tags
        .iter()
        .filter_map(|(name, value)| Some(format!("[{name} \"{}\"]\n", escape(value.as_ref()?))))
        .collect();
    format!("{tags}\n{}\n\n", wrap(&movetext(game, steps, style)))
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
    let variant = match record.variant {
        Variant::Orthodox => None,
        Variant::Kriegspiel => style.tags_kriegspiel.then_some("Kriegspiel"),
        Variant::Chess960 => Some("Chess960"),
        other => Some(other.name()),
    };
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
            "KriegspielRules",
            (!record.variant.is_open()).then(|| conditions.referee.name.to_owned()),
        ),
        ("PlyCount", Some(record.plies().to_string())),
        ("Seed", Some(record.seed.to_string())),
        ("SetUp", record.has_own_start().then(|| "1".to_owned())),
        ("Termination", text(termination)),
        ("Variant", variant.map(str::to_owned)),
    ]
}

fn escape(value: &str) -> String {
    value.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " ")
}

/// The words of the movetext. A line may break between any two.
fn movetext(game: &Game, steps: &[Step], style: &Style) -> Vec<String> {
    let (mut words, mut failed) = (Vec::new(), Vec::new());
    let (mut number, mut needs_number) = (first_move_number(&game.record), true);
    let opening_plies = game.record.opening().split_whitespace().count() as u64;
    for step in steps.iter().filter(|step| step.is_heard_by(style.viewer)) {
        let notation = if step.is_seen_by(style.viewer) { &step.notation } else { "??" };
        let mut comment = Vec::new();
        match step.answer {
            Some(Answer::Moved(said)) => {
                comment.push(kriegspiel_comment(&said, &std::mem::take(&mut failed)))
            }
            Some(answer) => {
                failed.push(failed_attempt(notation, answer));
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
        if step.side == Color::White || needs_number {
            words.push(format!("{number}{}", if step.side == Color::White { "." } else { "..." }));
        }
        words.push(notation.to_owned());
        needs_number = !comment.is_empty();
        words.extend(needs_number.then(|| format!("{{{}}}", comment.join(" "))));
        number += u64::from(step.side == Color::Black);
    }
    // A forfeit can end a game in the middle of a turn.
    words.extend((!failed.is_empty()).then(|| format!("{{unfinished (:{})}}", failed.join(","))));
    words.push(game.record.outcome.result().to_owned());
    words
}

/// `(announcements:failed attempts)`, as Darkboard and Berkeley write it. The items in lower case
/// are this project's additions.
fn kriegspiel_comment(said: &Announcement, failed: &[String]) -> String {
    let capture = said.capture;
    let letters = [
        (CheckLine::File, 'F'),
        (CheckLine::Long, 'L'),
        (CheckLine::Knight, 'N'),
        (CheckLine::Rank, 'R'),
        (CheckLine::Short, 'S'),
    ];
    let checks: String = letters
        .iter()
        .filter(|entry| said.checks.lines().any(|line| line == entry.0))
        .map(|entry| entry.1)
        .collect();
    let items = [
        capture.map(|capture| format!("X{}", capture.square)),
        (!checks.is_empty()).then(|| format!("C{checks}")),
        said.tries.map(|tries| match tries {
            Tries::Yes => "tries".to_owned(),
            Tries::Count(count) => format!("P{count}"),
            Tries::Pawns(pawns) => format!(
                "tries={}",
                pawns.iter().map(|square| square.to_string()).collect::<Vec<_>>().join("/")
            ),
        }),
        capture
            .and_then(|capture| capture.victim)
            .map(|victim| if victim == Victim::Pawn { "pawn" } else { "piece" }.to_owned()),
        capture.filter(|capture| capture.en_passant).map(|_| "enpassant".to_owned()),
        said.promotion.then(|| "promotion".to_owned()),
    ];
    format!("({}:{})", items.into_iter().flatten().collect::<Vec<_>>().join(","), failed.join(","))
}

fn failed_attempt(notation: &str, answer: Answer) -> String {
    match answer {
        Answer::Any(Any::Yes) => "any=yes".to_owned(),
        Answer::Any(Any::No) => "any=no".to_owned(),
        Answer::Any(Any::NoPawns) => "any=nopawns".to_owned(),
        Answer::Nonsense => format!("nonsense={notation}"),
        _ => notation.to_owned(),
    }
}

/// A comment that is too long for one line breaks after its commas.
fn wrap(words: &[String]) -> String {
    let (mut text, mut width) = (String::new(), 0);
    for word in words {
        let pieces: Vec<&str> =
            if word.len() > LINE_WIDTH { word.split_inclusive(',').collect() } else { vec![word] };
        for (index, piece) in pieces.into_iter().enumerate() {
            let gap = if width > 0 && index == 0 { " " } else { "" };
            let gap = if width + gap.len() + piece.len() > LINE_WIDTH { "\n" } else { gap };
            width = if gap == "\n" { 0 } else { width + gap.len() } + piece.len();
            text.extend([gap, piece]);
        }
    }
    text
}
