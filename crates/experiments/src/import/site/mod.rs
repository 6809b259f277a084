//! The games of kriegspiel.org: its transcripts, its reviews, and the saved games of its library.

mod answers;
mod forms;

use std::fmt::Write;
use std::path::Path;

use kriegbench_board::{Color, DrawRules, Ending, Outcome, Position, Rules, side_named};
use kriegbench_game::{Error, ForeignGame, Moves, input};
use kriegbench_notation::text::Decoder;
use kriegbench_referee::{Answer, Attempt, Referee, RuleSet};
use serde_json::Deserializer;

use self::forms::{Document, Entry, GameResult, Question, State};
use super::found::Found;
use crate::rate::players;

const MAX_BYTES: usize = 64 << 20;

/// Each game, or why it is left out. The file is a list of documents, or one after another. Its
/// `decoder` has already given `text`.
pub(super) fn read(
    path: &Path,
    mut text: String,
    mut decoder: Decoder<'_>,
) -> Result<Vec<Result<Found, String>>, Error> {
    let refuse = |reason: String| Error::refused(input::name_of(path), reason);
    if decoder.read_into(&mut text, MAX_BYTES).map_err(|error| refuse(error.to_string()))? {
        return Err(refuse("a file of JSON has a limit of 64 MiB".to_owned()));
    }
    let documents: Result<Vec<Document>, _> = if text.trim_start().starts_with('[') {
        serde_json::from_str(&text)
    } else {
        Deserializer::from_str(&text).into_iter().collect()
    };
    let documents =
        documents.map_err(|error| refuse(format!("this is no JSON of kriegspiel.org: {error}")))?;
    Ok(documents.into_iter().map(game_of).collect())
}

fn game_of(mut document: Document) -> Result<Found, String> {
    let metadata = document.game.take().unwrap_or_default();
    let (rules, entries, board) = match document.transcript.take().map_or(document, |inner| *inner)
    {
        Document { rule_variant: Some(name), moves: Some(entries), .. } => {
            (rules_named(&name)?, entries, None)
        }
        Document { game_state: Some(state), .. } => {
            let by_flag = if state.any_rule == Some(false) { "berkeley" } else { "berkeley_any" };
            let rules = rules_named(state.ruleset_id.as_deref().unwrap_or(by_flag))?;
            let board = state.board_fen.split(' ').next().map(str::to_owned);
            (rules, entries_of(state), board)
        }
        _ => return Err("a game needs `rule_variant` and `moves`, or else `game_state`".to_owned()),
    };
    let (attempts, position) = replay(rules, &entries)?;
    if board.is_some_and(|board| position.to_string().split(' ').next() != Some(&board)) {
        return Err(format!("the attempts lead to {position}, and not to `board_fen`"));
    }
    let last_special = entries.last().and_then(|entry| entry.answer.special.as_deref());
    let outcome = match metadata.result {
        Some(result) => Some(outcome_of(&result)?),
        None => (last_special == Some(answers::REVERSIBLE_DRAW))
            .then_some(Outcome::draw(Ending::Reversible)),
    };
    let names = [metadata.white, metadata.black]
        .map(|player| Some(players::normalized(&player?.username)).filter(|name| !name.is_empty()));
    let moves = Moves { attempts, ..Moves::default() };
    Found::of_kriegspiel(rules, names, ForeignGame { moves, outcome, seed: None })
}

fn rules_named(name: &str) -> Result<RuleSet, String> {
    RuleSet::named(&name.replace('_', "-"))
        .ok_or_else(|| format!("the rule set {name:?} is not supported"))
}

/// The two players' own turns, one after the other.
fn entries_of(state: State) -> Vec<Entry> {
    let sheets = [("white", state.white_scoresheet), ("black", state.black_scoresheet)];
    let mut entries = Vec::new();
    for (color, sheet) in sheets {
        for (number, turn) in sheet.moves_own.into_iter().enumerate() {
            for (Question { question_type, chess_move: uci }, answer) in turn {
                let color = color.to_owned();
                entries
                    .push((number, Entry { color, question_type, uci, answer, move_done: None }));
            }
        }
    }
    entries.sort_by_key(|&(number, _)| number);
    entries.into_iter().map(|(_, entry)| entry).collect()
}

/// Puts each attempt to the referee. Gives them with spaces between, and the final position.
fn replay(rules: RuleSet, entries: &[Entry]) -> Result<(String, Position), String> {
    let mut position = Position::start();
    let mut referee = Referee::new(rules, DrawRules::NONE, position);
    let mut attempts = String::new();
    for (number, entry) in (1..).zip(entries) {
        let refuse = |reason: String| format!("attempt {number} {reason}");
        let attempt = attempt_of(entry).map_err(refuse)?;
        let side = referee.side_to_move();
        if read_side(&entry.color).map_err(refuse)? != side {
            return Err(refuse(format!("is by {}, but {side:?} is on turn", entry.color)));
        }
        let mut after = referee.clone();
        let answer = after.judge(attempt);
        let has_moved = matches!(answer, Answer::Moved(_));
        let flaw =
            answers::contradiction(&entry.answer, &answer, after.outcome().filter(|_| has_moved))
                .or(entry.move_done.filter(|&theirs| theirs != has_moved).map(|_| "`move_done`"));
        if let Some(flaw) = flaw {
            return Err(refuse(format!(
                "has the wrong {flaw}: the referee answers {attempt} with `{answer}`"
            )));
        }
        // An attempt that the site refused to hear changed nothing there. Nor does the site end a
        // game for too much nonsense.
        let was_heard = answer != Answer::Illegal || entry.answer.main == "ILLEGAL_MOVE";
        let ends_by_nonsense = !has_moved && after.outcome().is_some();
        if !was_heard || attempt == Attempt::Unreadable || ends_by_nonsense {
            continue;
        }
        if let (Attempt::Move(mv), true) = (attempt, has_moved) {
            position.play(mv);
        }
        referee = after;
        // Writing to a string cannot fail.
        let _ = write!(attempts, "{attempt} ");
    }
    Ok((attempts, position))
}

fn attempt_of(entry: &Entry) -> Result<Attempt, String> {
    match (entry.question_type.as_str(), &entry.uci) {
        ("ASK_ANY", _) => Ok(Attempt::Any),
        ("COMMON", Some(uci)) => Ok(Attempt::read(uci)),
        ("COMMON", None) => {
            Err("has no move, so this is one player's view and cannot be replayed".to_owned())
        }
        (other, _) => Err(format!("has the `question_type` {other:?}, and not COMMON or ASK_ANY")),
    }
}

fn read_side(name: &str) -> Result<Color, String> {
    side_named(name).ok_or_else(|| format!("has the side {name:?}, and not white or black"))
}

fn outcome_of(result: &GameResult) -> Result<Outcome, String> {
    let winner = result.winner.as_deref().map(read_side).transpose();
    let ending = match result.reason.as_str() {
        "timeout" => Ending::Time,
        "too_many_reversible_moves" => Ending::Reversible,
        word => Ending::from_word(word).unwrap_or(Ending::Unknown),
    };
    Ok(Outcome { winner: winner.map_err(|reason| format!("the result {reason}"))?, ending })
}
