//! The comment that follows each move.

use kriegbench_referee::{Announcement, Answer, Any, CheckLine, Tries, Victim};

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

/// What stands before the colon of a comment, and what after it.
pub(super) struct Lists {
    pub(super) announcements: Vec<String>,
    pub(super) failed_attempts: Vec<String>,
}

/// The two lists of a comment that has this shape, which a line break may have cut anywhere.
pub(super) fn split(comment: &str) -> Option<Lists> {
    let comment = comment.trim_start();
    let (inside, _) = comment
        .strip_prefix("unfinished")
        .unwrap_or(comment)
        .trim_start()
        .strip_prefix('(')?
        .rsplit_once(')')?;
    let (said, failed) = inside.split_once(':')?;
    let list = |text: &str| {
        text.split(',')
            .map(|item| item.split_whitespace().collect::<String>())
            .filter(|item| !item.is_empty())
            .collect()
    };
    Some(Lists { announcements: list(said), failed_attempts: list(failed) })
}

/// Whether `items` could be announcements. A remark in brackets is not.
pub(super) fn are_announcements(items: &[String]) -> bool {
    let is_word = |item: &str| {
        ["tries", "pawn", "piece", "enpassant", "promotion"]
            .iter()
            .any(|word| item.starts_with(word))
    };
    items.iter().all(|item| {
        is_word(item) || (item.starts_with(['X', 'C', 'P']) && item.len() <= 3 && item.len() >= 2)
    })
}
