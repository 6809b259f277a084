//! Books with an opening on each line: positions, or a table of named lines of moves.

use std::borrow::Cow;

use kriegbench_notation::book::{MoveRow, PositionLine, is_blank_or_comment};

use super::file::BookFile;
use super::openings::{Entry, Openings};
use super::warnings::{Oddity, quote};
use crate::Error;

/// The lines above the first opening that may be a title or a heading.
const MAX_TITLE_LINES: usize = 10;

type ReadRow = fn(&str) -> Option<MoveRow>;

#[derive(Clone, Copy)]
pub(super) enum Layout {
    Positions,
    /// With the function that finds the moves of a row.
    NamedMoves(ReadRow),
}

impl Layout {
    /// `None` for a file of games.
    pub(super) fn of(file: &BookFile<'_>) -> Option<Self> {
        let lines = || file.first_lines().filter(|line| !line.starts_with(';'));
        let top = || lines().take(MAX_TITLE_LINES + 1);
        let has_tags = top().any(is_tag);
        // Above a game, a position among other words is part of its title.
        let has_game =
            top().any(|line| MoveRow::continues_game(line) && PositionLine::read(line).is_none());
        let has_position = top()
            .take_while(|line| !line.starts_with('{'))
            .filter_map(PositionLine::read)
            .any(|position| {
                position.label.is_empty() || !has_game && !is_in_comment(&position.label)
            });
        if has_tags {
            None
        } else if has_position || matches!(file.extension.as_str(), "epd" | "fen") {
            Some(Self::Positions)
        } else {
            let readers: [ReadRow; 2] = [MoveRow::read, MoveRow::read_after_name];
            readers.into_iter().find(|&read| is_table(lines(), read)).map(Self::NamedMoves)
        }
    }

    pub(super) fn read(
        self,
        file: &mut BookFile<'_>,
        openings: &mut Openings<'_>,
    ) -> Result<(), Error> {
        let mut titles: Vec<String> = Vec::new();
        let variants = openings.variants;
        let prepare = |line: &str| match self {
            Self::Positions => Entry::of_position(variants, &bare_position(line.trim())?).ok(),
            Self::NamedMoves(_) => None,
        };
        file.read_prepared_lines(prepare, |number, line, entry| {
            if let Some(entry) = entry {
                return openings.push(number, Ok(entry));
            }
            let line = line.trim();
            if line.starts_with(';') && self.holds_opening(line) {
                openings.warnings.note(Oddity::CommentedOut, number);
            }
            if line.starts_with(';') || is_blank_or_comment(line) {
                return Ok(());
            }
            if let Some(entry) = self.entry(number, line, openings) {
                return openings.push(number, entry);
            }
            // Files that were joined repeat their heading.
            if !titles.iter().any(|title| title == line) {
                if !openings.starts.is_empty() || titles.len() == MAX_TITLE_LINES {
                    return openings.push(number, Err(self.refusal(line)));
                }
                titles.push(line.to_owned());
            }
            openings.warnings.note_title(number, line);
            Ok(())
        })
    }

    fn holds_opening(self, line: &str) -> bool {
        match self {
            Self::Positions => PositionLine::read(line).is_some(),
            Self::NamedMoves(read) => read(line).is_some(),
        }
    }

    /// The opening of `line` or what is wrong with it, if the line holds one.
    fn entry(
        self,
        number: usize,
        line: &str,
        openings: &mut Openings<'_>,
    ) -> Option<Result<Entry, String>> {
        Some(match self {
            Self::Positions => {
                let position = PositionLine::read(line)?;
                if position.has_more {
                    openings.warnings.note(Oddity::Unplayed, number);
                }
                openings.read_line(number, Some(&position.fen), &position.moves)
            }
            Self::NamedMoves(read) => openings.read_line(number, None, &read(line)?.moves),
        })
    }

    fn refusal(self, line: &str) -> String {
        let missing = match self {
            Self::Positions => "position",
            Self::NamedMoves(_) => "moves from the usual start",
        };
        format!("{} holds no {missing}; if it is a remark, start it with #", quote(line))
    }
}

/// The FEN of a line that has no moves and calls for no warning, as nearly all of a long book's.
fn bare_position(line: &str) -> Option<Cow<'_, str>> {
    let is_of_fen = |byte: u8| byte.is_ascii_alphanumeric() | matches!(byte, b' ' | b'/' | b'-');
    let is_space = |&byte: &u8| byte == b' ';
    let is_counter =
        |word: &[u8]| matches!(word.len(), 1..=9) && word.iter().all(u8::is_ascii_digit);
    // With no early exit, these loops become vector code.
    if line.bytes().fold(true, |is_fen, byte| is_fen & is_of_fen(byte))
        && line.bytes().filter(is_space).count() == 5
        && line.as_bytes().rsplit(is_space).take(2).all(is_counter)
    {
        return Some(line.into());
    }
    if line.starts_with(';') || is_blank_or_comment(line) {
        return None;
    }
    let position = PositionLine::read(line)?;
    (position.moves.is_empty() && !position.has_more).then(|| position.fen.into())
}

/// Whether `line` starts as a tag of PGN does.
pub(super) fn is_tag(line: &str) -> bool {
    let Some(inside) = line.trim_start().strip_prefix('[') else { return false };
    let after_name = inside.trim_start().trim_start_matches(char::is_alphanumeric);
    after_name.len() < inside.trim_start().len()
        && after_name.trim_start().starts_with(['"', '“', '„'])
}

/// Whether what follows `label` is a comment on moves.
fn is_in_comment(label: &str) -> bool {
    let comment = label.find(['{', ';']);
    comment.is_some_and(|start| MoveRow::continues_game(&label[..start]))
}

/// Whether some lines have names beside their moves, and none has moves alone. Otherwise a line
/// such as `Sicilian: 1. e4 c5` may be the title of the game below it.
fn is_table<'a>(lines: impl Iterator<Item = &'a str>, read: ReadRow) -> bool {
    /// Enough to tell, and quick for a long book.
    const SAMPLE_LINES: usize = 1000;
    let mut has_row = false;
    for line in lines.take(SAMPLE_LINES) {
        match read(line) {
            Some(row) if row.is_named => has_row = true,
            Some(_) => return false,
            None if MoveRow::continues_game(line) => return false,
            None => {}
        }
    }
    has_row
}
