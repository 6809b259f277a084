//! Lines of opening books.

mod move_row;
mod position_line;

use kriegbench_board::Color;

pub use self::move_row::MoveRow;
pub use self::position_line::PositionLine;
use crate::moves::pattern_of;

/// Whether a line says nothing to a reader of openings: it is blank, a rule or a comment.
pub fn is_blank_or_comment(line: &str) -> bool {
    let line = line.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
    line.starts_with(['#', '%']) || line.starts_with("//") || !line.contains(char::is_alphanumeric)
}

/// `word` without a move number before it, such as `12.` or `3...`.
fn without_number(word: &str) -> &str {
    let rest = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let after_dots = rest.trim_start_matches(['.', '…', ')']);
    let is_decimal = after_dots.len() < 4 && after_dots.starts_with(|c: char| c.is_ascii_digit());
    let is_number = word.len() - rest.len() < 4 && after_dots.len() < rest.len() && !is_decimal;
    if is_number { after_dots } else { word }
}

/// The words of `text`, without move numbers and signs such as `!?`.
fn move_words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| c.is_whitespace() || c == ',').map(without_number);
    words.map(|word| word.trim_end_matches(['!', '?'])).filter(|word| !word.is_empty())
}

/// Whether `word` is spelt like a move, in any position.
fn is_move(word: &str) -> bool {
    // The bare `ce` is a capture to some, and an opcode to more.
    !word.chars().all(char::is_lowercase) && pattern_of(word, Color::White, None).is_some()
}
