//! A line that holds a position, wherever in the line it stands.

use std::borrow::Cow;

use super::{is_move, move_words};
use crate::moves::is_dash;

/// A position with what stands around it: EPD, a row of a table, or a UCI `position` command.
#[derive(Debug, PartialEq, Eq)]
pub struct PositionLine {
    /// What stands before the position.
    pub label: String,
    /// The FEN, not yet checked, or `startpos`.
    pub fen: String,
    /// What follows the word `moves`.
    pub moves: String,
    /// Whether the rest of the line holds other moves or another position.
    pub has_more: bool,
    /// Whether it is another position that it holds.
    pub has_second_position: bool,
    /// All that follows the position.
    operations: String,
}

impl PositionLine {
    /// `None` if nothing in `line` looks like a position, even a faulty one.
    pub fn read(line: &str) -> Option<Self> {
        let line = in_plain_signs(line);
        let (label, mut rest) = line.split_at(find_position(&line)?);
        let mut fields = vec![next_word(&mut rest).text];
        let mut counters = Vec::new();
        if fields[0] != "startpos" {
            let others = [(); 3].map(|()| next_word(&mut rest));
            fields.extend(others.iter().map(|word| word.text).filter(|text| !text.is_empty()));
            counters = take_counters(&mut rest, others[0].gap);
        }
        let mut rest = rest.to_owned();
        // A spreadsheet has quoted the whole cell.
        if label.matches('"').count() % 2 == 1
            && let Some(closing) = rest.rfind('"')
        {
            rest.remove(closing);
        }
        let operations = Operations::read(&rest);
        if fields.len() == 4 {
            fields.push(counters.first().copied().or(operations.hmvc).unwrap_or("0"));
            fields.push(counters.get(1).copied().or(operations.fmvn).unwrap_or("1"));
        }
        Some(Self {
            label: label.to_owned(),
            fen: fields.join(" "),
            moves: operations.moves.to_owned(),
            has_more: operations.has_more_moves || operations.has_board,
            has_second_position: operations.has_board,
            operations: rest.clone(),
        })
    }

    /// What follows each such opcode of EPD, without quotation marks around it.
    pub fn operands(&self, opcode: &str) -> impl Iterator<Item = &str> {
        split_operations(&self.operations).filter_map(move |mut operation| {
            let is_it = next_word(&mut operation).text.eq_ignore_ascii_case(opcode);
            is_it.then(|| operation.trim().trim_matches('"').trim())
        })
    }

    /// The moves after an opcode such as `bm`.
    pub fn moves_after(&self, opcode: &str) -> impl Iterator<Item = &str> {
        self.operands(opcode).flat_map(move_words)
    }
}

/// Undoes what word processors do to hyphens, quotation marks and spaces.
fn in_plain_signs(line: &str) -> Cow<'_, str> {
    if line.is_ascii() {
        return line.into();
    }
    let plain = |c: char| match c {
        '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{ad}' => None,
        '“' | '”' | '„' => Some('"'),
        '‘' | '’' => Some('\''),
        _ if is_dash(c) => Some('-'),
        _ if c.is_whitespace() && c != '\t' => Some(' '),
        _ => Some(c),
    };
    line.chars().filter_map(plain).collect()
}

fn is_separator(c: char) -> bool {
    matches!(c, ' ' | '\t' | ',' | ';' | '|' | '"' | '\'' | '`' | '[' | ']' | '{' | '}' | ':' | '=')
}

struct Word<'a> {
    /// The separators before it, without the spaces around them.
    gap: &'a str,
    text: &'a str,
}

/// Takes a word from the start of `rest`. At the end, it is empty.
fn next_word<'a>(rest: &mut &'a str) -> Word<'a> {
    let (gap, after) = rest.split_at(rest.find(|c| !is_separator(c)).unwrap_or(rest.len()));
    let (text, after) = after.split_at(after.find(is_separator).unwrap_or(after.len()));
    *rest = after;
    Word { gap: gap.trim_matches(' '), text }
}

/// Where the first position starts.
fn find_position(line: &str) -> Option<usize> {
    let mut rest = line;
    loop {
        let word = next_word(&mut rest).text;
        if word.is_empty() {
            return None;
        }
        let start = line.len() - rest.len() - word.len();
        // In a sentence, the word only speaks of the start.
        let is_usual_start = word == "startpos"
            && (["", "position"].contains(&line[..start].trim_matches(is_separator))
                || rest.trim_start().starts_with("moves"));
        if is_usual_start || looks_like_board(word) || starts_with_state(rest) {
            return Some(start);
        }
    }
}

/// Generous, so that a faulty board gets an error. Dates, paths and links do not pass.
fn looks_like_board(word: &str) -> bool {
    let slashes = word.matches('/').count();
    let fitting = word.matches(|c| "pnbrqkPNBRQK12345678".contains(c)).count();
    let has_men = word.contains(char::is_alphabetic);
    slashes > 2 && (has_men || slashes > 5) && 2 * fitting >= word.chars().count() - slashes
}

/// Whether `text` starts with the side to move, castling rights and an en passant square.
fn starts_with_state(mut text: &str) -> bool {
    let side = next_word(&mut text).text;
    if side != "w" && side != "b" {
        return false;
    }
    let castling = next_word(&mut text).text;
    let en_passant = next_word(&mut text).text;
    castling.chars().all(|c| "KQkq-".contains(c))
        && matches!(en_passant.as_bytes(), b"-" | [b'a'..=b'h', b'3' | b'6'])
}

/// Takes the counters after four fields that `field_gap` separates. A number in the next cell of a
/// table is something else, such as a score, unless both counters stand there.
fn take_counters<'a>(rest: &mut &'a str, field_gap: &str) -> Vec<&'a str> {
    let mut after_first = *rest;
    let first = next_word(&mut after_first);
    let mut after_second = after_first;
    let second = next_word(&mut after_second);
    let is_count = |word: &Word<'_>| word.text.parse::<u32>().is_ok();
    // A faulty counter is taken too, to get its error.
    let is_field = |word: &Word<'_>| {
        let is_numeric = word.text.starts_with(|c: char| c.is_ascii_digit() || c == '-');
        is_numeric && (word.gap.is_empty() || word.gap == field_gap)
    };
    let is_in_cell = |word: &Word<'_>| is_count(word) && ["", "\t", ";"].contains(&word.gap);
    if is_field(&first) && is_field(&second) || is_in_cell(&first) && is_in_cell(&second) {
        *rest = after_second;
        return vec![first.text, second.text];
    }
    if is_field(&first) && !first.text.ends_with('.') {
        *rest = after_first;
        return vec![first.text];
    }
    Vec::new()
}

/// What follows a position.
#[derive(Default)]
struct Operations<'a> {
    hmvc: Option<&'a str>,
    fmvn: Option<&'a str>,
    moves: &'a str,
    has_more_moves: bool,
    has_board: bool,
}

impl<'a> Operations<'a> {
    fn read(text: &'a str) -> Self {
        let mut operations = Self::default();
        let unquoted = text.split('"').step_by(2).flat_map(|part| part.split(is_separator));
        let words: Vec<&str> = unquoted.filter(|word| !word.is_empty()).collect();
        let operand = |opcode| words.windows(2).find(|pair| pair[0] == opcode).map(|pair| pair[1]);
        operations.hmvc = operand("hmvc");
        operations.fmvn = operand("fmvn");
        for (index, mut operation) in split_operations(text).enumerate() {
            let mut operand = operation;
            let is_moves = next_word(&mut operand).text.eq_ignore_ascii_case("moves");
            let operand = operand.trim_start_matches(is_separator);
            let ends = ["\"", "|", " #", "//"].iter().filter_map(|end| operand.find(end));
            let (moves, rest) = operand.split_at(ends.min().unwrap_or(operand.len()));
            // Further on, the word may begin a remark.
            if is_moves && operations.moves.is_empty() && (index == 0 || starts_with_move(moves)) {
                operations.moves = moves.trim_end_matches([' ', '\t', ',']);
                operation = rest;
            }
            operations.has_more_moves |= holds_moves(operation);
        }
        operations.has_board = words.iter().any(|word| looks_like_board(word));
        operations
    }
}

fn split_operations(text: &str) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    text.split(move |c: char| {
        is_quoted ^= c == '"';
        c == ';' && !is_quoted
    })
}

/// Whether an operation, or a cell of the row that it really is, holds a line of moves.
fn holds_moves(operation: &str) -> bool {
    let is_row = operation.trim_start_matches(' ').starts_with(['\t', ',', '|', '"']);
    let after_keyword = operation.split_once(" moves ").map_or("", |(_, moves)| moves);
    starts_with_move(operation)
        || !operation.contains('"') && starts_with_move(after_keyword)
        || is_row && operation.split(['\t', ',', '|', '"']).any(starts_with_move)
}

fn starts_with_move(text: &str) -> bool {
    let mut words = move_words(text);
    let Some(first) = words.next() else { return false };
    // The opcodes of comments and of perft counts look like squares.
    let may_be_opcode = matches!(first.as_bytes(), [b'c' | b'D', b'0'..=b'9']);
    is_move(first)
        && first.contains(char::is_alphabetic)
        && (!may_be_opcode
            || words.next().is_none_or(|next| is_move(next) && next.parse::<u64>().is_err()))
}
