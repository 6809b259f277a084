//! What a book's user should know of how it was read.

use std::collections::BTreeMap;

const MAX_QUOTED_CHARS: usize = 60;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Oddity {
    Title,
    CommentedOut,
    Unplayed,
    DroppedRight,
    WrongNumbers,
    NoMoves,
    Finished,
    Duplicate,
}

impl Oddity {
    /// What is counted, and what holds for it.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Title => ("line", "skipped as a title or a remark"),
            Self::CommentedOut => ("position", "skipped after a `;`, which starts a comment"),
            Self::Unplayed => (
                "line",
                "with a second position, or with moves that do not follow the word `moves`; these are not played",
            ),
            Self::DroppedRight => {
                ("position", "with a castling right that has no rook, which is dropped")
            }
            Self::WrongNumbers => ("opening", "with legal moves whose numbers go out of sequence"),
            Self::NoMoves => ("game", "with neither moves nor a FEN, played from the usual start"),
            Self::Finished => ("opening", "that would end the game, played up to the move before"),
            Self::Duplicate => ("duplicate", "of an earlier opening, played like any other"),
        }
    }
}

struct Tally {
    count: u64,
    /// The place of the first.
    place: String,
}

/// The openings that cannot be played.
pub(super) struct Bad {
    pub(super) count: usize,
    /// The line of the first, and its reason.
    pub(super) line: usize,
    pub(super) reason: String,
}

/// One warning for each kind of oddity, however long the book is.
#[derive(Default)]
pub(super) struct Warnings {
    tallies: BTreeMap<Oddity, Tally>,
    pub(super) bad: Option<Bad>,
    /// Those that come in words.
    pub(super) others: Vec<String>,
}

impl Warnings {
    pub(super) fn note(&mut self, oddity: Oddity, line: usize) {
        self.count(oddity, || format!("line {line}"));
    }

    pub(super) fn note_title(&mut self, line: usize, text: &str) {
        self.count(Oddity::Title, || format!("line {line}: {}", quote(text)));
    }

    pub(super) fn note_bad(&mut self, line: usize, reason: String) {
        self.bad.get_or_insert(Bad { count: 0, line, reason }).count += 1;
    }

    fn count(&mut self, oddity: Oddity, place: impl FnOnce() -> String) {
        self.tallies.entry(oddity).or_insert_with(|| Tally { count: 0, place: place() }).count += 1;
    }

    /// In lower case and with no full stop. They name no path, as they are stored with the run.
    pub(super) fn to_sentences(&self) -> Vec<String> {
        let sentence = |(oddity, Tally { count, place }): (&Oddity, &Tally)| {
            let (noun, rest) = oddity.words();
            match count {
                1 => format!("the book has 1 {noun} {rest} ({place})"),
                _ => format!("the book has {count} {noun}s {rest} (first on {place})"),
            }
        };
        let bad = self.bad.iter().map(|Bad { count, line, reason }| match count {
            1 => format!("the book has 1 bad opening, which is left out (line {line}: {reason})"),
            _ => format!("the book has {count} bad openings, which are left out (first on line {line}: {reason})"),
        });
        bad.chain(self.tallies.iter().map(sentence)).chain(self.others.iter().cloned()).collect()
    }
}

/// The start of `text`, in quotation marks.
pub(super) fn quote(text: &str) -> String {
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let start: String = words.chars().take(MAX_QUOTED_CHARS).collect();
    let more = if start.len() < words.len() { "…" } else { "" };
    format!("{:?}", start + more)
}
