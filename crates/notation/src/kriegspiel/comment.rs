//! The comment that follows each move.

use kriegbench_referee::{Announcement, Answer, Any, CheckLine, Tries, Victim};

use crate::pgn::is_move;

/// `(announcements:failed attempts)`, as Darkboard and Berkeley write it. The items in lower case
/// are this project's additions.
pub fn comment(said: &Announcement, failed: &[String]) -> String {
    format!("({}:{})", items(said).join(","), failed.join(","))
}

pub(super) fn items(said: &Announcement) -> Vec<String> {
    let letters = [
        (CheckLine::File, 'F'),
        (CheckLine::Long, 'L'),
        (CheckLine::Knight, 'N'),
        (CheckLine::Rank, 'R'),
        (CheckLine::Short, 'S'),
    ];
    let mut items = Vec::new();
    if let Some(capture) = said.capture {
        items.push(format!("X{}", capture.square));
    }
    if !said.checks.is_empty() {
        let mut item = "C".to_owned();
        for (line, letter) in letters {
            if said.checks.lines().any(|announced| announced == line) {
                item.push(letter);
            }
        }
        items.push(item);
    }
    match said.tries {
        Some(Tries::Yes) => items.push("tries".to_owned()),
        Some(Tries::Count(count)) => items.push(format!("P{count}")),
        Some(Tries::Pawns(pawns)) => {
            let squares: Vec<String> = pawns.iter().map(|square| square.to_string()).collect();
            items.push(format!("tries={}", squares.join("/")));
        }
        None => {}
    }
    if let Some(capture) = said.capture {
        match capture.victim {
            Some(Victim::Pawn) => items.push("pawn".to_owned()),
            Some(Victim::Piece) => items.push("piece".to_owned()),
            None => {}
        }
        if capture.en_passant {
            items.push("enpassant".to_owned());
        }
    }
    if said.promotion {
        items.push("promotion".to_owned());
    }
    items
}

/// An entry of that list, for an attempt that made no move.
pub fn failed_attempt(notation: &str, answer: Answer) -> String {
    match answer {
        Answer::Any(Any::Yes) => "any=yes".to_owned(),
        Answer::Any(Any::No) => "any=no".to_owned(),
        Answer::Any(Any::NoPawns) => "any=nopawns".to_owned(),
        Answer::Nonsense => format!("nonsense={notation}"),
        _ => notation.to_owned(),
    }
}

/// What a comment says of its move.
pub(super) struct Lists {
    pub(super) announcements: Vec<String>,
    pub(super) failed_attempts: Vec<String>,
    /// Whether its form has room for all announcements, so that one left out is an error.
    pub(super) is_complete: bool,
}

/// The lists of a comment in any known form, which a line break may have cut anywhere.
pub(super) fn split(comment: &str) -> Option<Lists> {
    let comment = comment.trim_start();
    let comment = comment.strip_prefix("unfinished").unwrap_or(comment).trim_start();
    let Some(rest) = comment.strip_prefix('(') else { return split_ludii(comment) };
    let (inside, _) = rest.rsplit_once(')')?;
    let (said, failed) = inside.split_once(':')?;
    if said.trim() == "K" {
        return split_maryland(failed);
    }
    Some(Lists { announcements: list(said), failed_attempts: list(failed), is_complete: true })
}

fn list(text: &str) -> Vec<String> {
    text.split(',')
        .map(|item| item.split_whitespace().collect::<String>())
        .filter(|item| !item.is_empty())
        .collect()
}

/// `Xd5,P1:e4-f5`, as games from Ludii have it. With no brackets to mark it, every item must fit.
fn split_ludii(comment: &str) -> Option<Lists> {
    if !comment.starts_with(['X', 'C', 'P', ':']) {
        return None;
    }
    let (said, failed) = comment.split_once(':').unwrap_or((comment, ""));
    let announcements = list(said);
    let failed_attempts = list(failed);
    let fits = announcements.iter().all(|item| is_common_item(item))
        && failed_attempts.iter().all(|item| is_move(item));
    if fits { Some(Lists { announcements, failed_attempts, is_complete: false }) } else { None }
}

/// What follows `(K:` in the University of Maryland's `(K:failed attempts:announcement)`. There a
/// capture is `T`, a knight's check `CK`, and a check on either diagonal `CD`.
fn split_maryland(text: &str) -> Option<Lists> {
    let (failed, said) = text.rsplit_once(':')?;
    let translate = |item: &String| match item.strip_prefix('T') {
        Some(square) => format!("X{square}"),
        None => item.replace('K', "N"),
    };
    let announcements = list(said).iter().map(translate).collect();
    Some(Lists { announcements, failed_attempts: list(failed), is_complete: false })
}

/// Whether `item` is a capture, a check or a count of pawn tries.
fn is_common_item(item: &str) -> bool {
    match item.as_bytes() {
        [b'X', b'a'..=b'h', b'1'..=b'8'] => true,
        [b'C', lines @ ..] => {
            matches!(lines.len(), 1 | 2) && lines.iter().all(|line| b"FRLSND".contains(line))
        }
        [b'P', count @ ..] => matches!(count.len(), 1 | 2) && count.iter().all(u8::is_ascii_digit),
        _ => false,
    }
}

/// Whether a comment can only be a referee's. A remark in brackets or a smiley cannot.
pub(crate) fn is_announcement(comment: &str) -> bool {
    let is_word = |item: &str| {
        ["tries", "pawn", "piece", "enpassant", "promotion"]
            .iter()
            .any(|word| item.starts_with(word))
    };
    let is_attempt =
        |item: &String| is_move(item) || item.starts_with("any=") || item.starts_with("nonsense=");
    let Some(lists) = split(comment) else { return false };
    let is_bracketed = comment.trim_start().starts_with('(');
    if lists.announcements.is_empty() {
        return is_bracketed && lists.failed_attempts.iter().all(is_attempt);
    }
    comment.contains(':')
        && lists.announcements.iter().all(|item| is_word(item) || is_common_item(item))
}
