//! A row of a table that holds a line of moves from the usual start.

use std::ops::Range;

use kriegbench_board::{Color, Move, Position, Rules};

use super::{is_move, move_words, without_number};
use crate::moves::pattern_of;
use crate::{Notation, read_move};

/// A longer line is no row. This bounds the search for its moves.
const MAX_ROW_BYTES: usize = 16 << 10;

/// The moves of a row such as `B20,Sicilian,1. e4 c5` or `French: e4 e6`.
#[derive(Debug, PartialEq, Eq)]
pub struct MoveRow {
    /// The moves, not yet checked.
    pub moves: String,
    /// Whether another cell holds words, which a reader of games could not take for a comment.
    pub is_named: bool,
}

impl MoveRow {
    /// `None` if no cell starts a game. Of several lines of moves, the longest counts.
    pub fn read(line: &str) -> Option<Self> {
        if line.len() > MAX_ROW_BYTES {
            return None;
        }
        let cells = cells(line);
        let lines = lines_of_moves(&cells);
        let count = |range: &Range<usize>| -> usize {
            let in_cell = |cell: &&str| move_words(cell).filter(|word| is_move(word)).count();
            cells[range.clone()].iter().map(in_cell).sum()
        };
        let best = lines.into_iter().max_by_key(count)?;
        let has_words = |cell: &&str| cell.contains(char::is_alphabetic) && !is_all_moves(cell);
        // After moves, a semicolon starts a comment, and old books put commas between them.
        let may_end_in_name = line.contains('\t') || !line.contains(';') && !line.contains(", ");
        let is_named = cells[..best.start].iter().any(has_words)
            || may_end_in_name && cells[best.end..].iter().any(has_words);
        Some(Self { moves: cells[best].join(" "), is_named })
    }

    /// The moves of a line such as `Sicilian 1. e4 c5`, where only their number ends the name.
    pub fn read_after_name(line: &str) -> Option<Self> {
        if line.len() > MAX_ROW_BYTES {
            return None;
        }
        let mut rests = line.rmatch_indices(" 1.").map(|(at, _)| &line[at + 1..]);
        let moves = rests.find(|rest| first_move(rest).is_some())?;
        Some(Self { moves: moves.to_owned(), is_named: !Self::continues_game(line) })
    }

    /// Whether `line` starts with a move or its number, as the later lines of a game do.
    pub fn continues_game(line: &str) -> bool {
        let first = line.split_whitespace().next().unwrap_or_default();
        is_move(without_number(first)) || without_number(first).is_empty()
    }
}

/// The cells that are not empty. Quotation marks and brackets hold a cell together.
fn cells(line: &str) -> Vec<&str> {
    let mut cells = Vec::new();
    let mut start = 0;
    // A spreadsheet's cell may hold a line break, so the row may start within quotation marks.
    let first_quote = line.split_once('"').filter(|_| line.matches('"').count() % 2 == 1);
    let mut is_quoted = first_quote.is_some_and(|(_, after)| after.starts_with([',', ';']));
    let mut depth = 0_usize;
    for (at, c) in line.char_indices() {
        match c {
            '"' => is_quoted = !is_quoted,
            '{' | '(' => depth += 1,
            '}' | ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        // A colon with no space after it is a capture.
        let is_separator = matches!(c, ',' | ';' | '|') || line[at..].starts_with(": ");
        if c == '\t' || is_separator && !is_quoted && depth == 0 {
            cells.push(&line[start..at]);
            start = at + 1;
        }
    }
    cells.push(&line[start..]);
    let trimmed = cells.into_iter().map(|cell| cell.trim().trim_matches(['"', '`']).trim());
    trimmed.filter(|cell| !cell.is_empty()).collect()
}

/// The cells of each line of moves. One may fill several, and another may repeat it in another
/// notation.
fn lines_of_moves(cells: &[&str]) -> Vec<Range<usize>> {
    let mut lines: Vec<Range<usize>> = Vec::new();
    for (index, cell) in cells.iter().enumerate() {
        let first = first_move(cell);
        let is_numbered = cell.strip_prefix('1').is_some_and(|rest| {
            rest.starts_with(['.', ')']) && !rest[1..].starts_with(|c: char| c.is_ascii_digit())
        });
        let continued = lines.last_mut().filter(|line| {
            let opener =
                cells[line.start..line.end].iter().find(|cell| move_words(cell).next().is_some());
            let repeats = |opener: &&str| match first_move(opener) {
                Some(mv) => first == Some(mv) && !is_descriptive(cell),
                None => true,
            };
            let starts_again = is_numbered || first.is_some() && opener.is_some_and(repeats);
            !starts_again && holds_only_moves(cell)
        });
        match continued {
            Some(line) => line.end = index + 1,
            None if is_numbered || first.is_some() => lines.push(index..index + 1),
            None => {}
        }
    }
    lines
}

/// The first move of `cell`, if a game can start with it. A lone number is a count, not ICCF.
fn first_move(cell: &str) -> Option<Move> {
    if cell.parse::<u64>().is_ok() {
        return None;
    }
    read_move(&Position::start(), move_words(cell).next()?).ok()
}

/// A numbered cell passes with faulty moves too, so that they get their error.
fn holds_only_moves(cell: &str) -> bool {
    let first = cell.split_whitespace().next().unwrap_or_default();
    cell.contains(char::is_alphabetic) && (without_number(first) != first || is_all_moves(cell))
}

/// Old books put spaces inside a move.
fn is_all_moves(cell: &str) -> bool {
    is_move(cell) || move_words(cell).all(is_move)
}

/// In that notation, Black's reply may be spelt like White's move.
fn is_descriptive(cell: &str) -> bool {
    let first = move_words(cell).next().unwrap_or_default();
    pattern_of(first, Color::White, Some(Notation::Descriptive)).is_some()
}
