//! The comment that follows each move.

use kriegbench_referee::{Announcement, Answer, Any, CheckLine, Tries, Victim};

/// `(announcements:failed attempts)`, as Darkboard and Berkeley write it. The items in lower case
/// are this project's additions.
pub fn comment(said: &Announcement, failed: &[String]) -> String {
    format!("({}:{})", items(said).join(","), failed.join(","))
}

pub(super) fn items(said: &Announcement) -> Vec<String> {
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
    items.into_iter().flatten().collect()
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

/// The two lists of a comment that has this shape, which a line break may have cut anywhere.
pub(super) fn split(comment: &str) -> Option<[Vec<String>; 2]> {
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
    Some([list(said), list(failed)])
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
