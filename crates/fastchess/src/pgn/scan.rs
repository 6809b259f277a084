//! Where each game of a PGN file that `match` wrote begins and ends, and whether it is whole.

use std::io::{self, BufRead, Read};
use std::ops::Range;

use memchr::memmem;

const FIRST_TAG: &[u8] = b"[Event \"";
const RESULTS: [&[u8]; 4] = [b"1-0", b"0-1", b"1/2-1/2", b"*"];
/// A longer line is read in parts.
const MAX_LINE_BYTES: u64 = 1 << 20;
/// How much of a game is kept, to read its tags.
const MAX_HEAD_BYTES: usize = 1 << 16;

/// A game, or the part of one that was written.
#[derive(Default)]
pub(crate) struct Piece {
    pub(crate) range: Range<u64>,
    /// Its first bytes.
    pub(crate) head: Vec<u8>,
    /// Whether it ends in a result and a blank line.
    pub(crate) is_whole: bool,
    ends_in_result: bool,
}

impl Piece {
    /// The value of a tag whose line is complete.
    pub(crate) fn tag(&self, name: &str) -> Option<String> {
        let opening = format!("[{name} \"");
        let mut lines = self.head.split(|&byte| byte == b'\n');
        let rest = lines.find_map(|line| line.strip_prefix(opening.as_bytes()))?;
        let value = String::from_utf8_lossy(rest.trim_ascii_end().strip_suffix(b"\"]")?);
        Some(value.replace("\\\"", "\"").replace("\\\\", "\\"))
    }

    fn push(&mut self, line: &[u8]) {
        self.range.end += line.len() as u64;
        if self.head.len() < MAX_HEAD_BYTES {
            self.head.extend(line);
        }
        let text = line.trim_ascii();
        if text.is_empty() {
            self.is_whole = self.ends_in_result;
        } else if !self.is_whole {
            let is_tag = text.starts_with(b"[");
            self.ends_in_result = !is_tag && RESULTS.iter().any(|result| text.ends_with(result));
        }
    }

    /// Shows this piece to `visit`, and becomes the empty one that follows it.
    fn end(&mut self, visit: &mut impl FnMut(&Self)) {
        if !self.head.trim_ascii().is_empty() {
            visit(self);
        }
        *self = Self { range: self.range.end..self.range.end, ..Self::default() };
    }
}

/// Shows each piece of `file`, which stands at `offset`, to `visit`.
pub(crate) fn scan(
    mut file: impl BufRead,
    offset: u64,
    mut visit: impl FnMut(&Piece),
) -> io::Result<()> {
    let mut piece = Piece { range: offset..offset, ..Piece::default() };
    let mut line = Vec::new();
    while file.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? > 0 {
        if piece.is_whole && !line.trim_ascii().is_empty() {
            piece.end(&mut visit);
        }
        // Another program may have added its game right where a torn one ends.
        let mut rest = &line[..];
        if let Some(start) = memmem::rfind(&line, FIRST_TAG) {
            if start > 0 {
                piece.push(&line[..start]);
            }
            piece.end(&mut visit);
            rest = &line[start..];
        }
        piece.push(rest);
        line.clear();
    }
    piece.end(&mut visit);
    Ok(())
}
