//! The many spellings of a move, brought to one.

use arrayvec::ArrayVec;
use kriegbench_board::{Piece, Square};

/// What may follow a move, and whether it tells of a check. Their dots and spaces do not count.
const SUFFIXES: [(&str, bool); 13] = [
    ("+", true),
    ("#", true),
    ("checkmate", true),
    ("mate", true),
    ("Mate", true),
    ("check", true),
    ("ch", true),
    ("disc", true),
    ("dis", true),
    ("dbl", true),
    ("db", true),
    ("double", true),
    ("ep", false),
];

/// A move's text in ASCII, with no space or suffix, `N` for the knight and `x` for a capture.
pub(super) struct Spelling {
    marks: ArrayVec<u8, 40>,
    /// Whether a suffix told of a check.
    pub(super) checks: bool,
}

impl Spelling {
    #[inline]
    pub(super) fn of(text: &str) -> Option<Self> {
        let mut marks = ArrayVec::new();
        for character in text.chars() {
            let mark = match character {
                't' if marks.last() == Some(&b'K') => {
                    marks.pop();
                    b'N'
                }
                'S' => b'N',
                ':' | 'X' | '×' => b'x',
                ' ' | '.' | '\t' | '\n' | '!' | '?' | '\u{fe0e}' | '\u{fe0f}' => continue,
                _ if character.is_ascii() => character as u8,
                '♔'..='♟' => b"KQRBNP"[(character as usize - '♔' as usize) % 6],
                '†' => b'+',
                '‡' => b'#',
                _ if is_dash(character) => b'-',
                _ => return None,
            };
            marks.try_push(mark).ok()?;
        }
        let mut checks = false;
        while !marks.last().is_some_and(u8::is_ascii_digit)
            && let Some((suffix, is_check)) =
                SUFFIXES.iter().find(|suffix| marks.ends_with(suffix.0.as_bytes()))
        {
            marks.truncate(marks.len() - suffix.len());
            checks |= is_check;
        }
        // German books put the mark of a capture last.
        marks
            .truncate(marks.len() - usize::from(marks.last() == Some(&b'x') && text.contains(':')));
        Some(Self { marks, checks })
    }

    pub(super) fn marks(&self) -> &[u8] {
        &self.marks
    }
}

/// Whether `word` is nothing but what may follow a move, such as `dis.ch.` or `e.p.`.
pub(crate) fn is_suffix(word: &str) -> bool {
    word.starts_with(['c', 'd', 'e', 'm', 'M', '+', '#'])
        && Spelling::of(word).is_some_and(|spelling| spelling.marks.is_empty())
}

/// The hyphen, and what web pages and word processors make of it.
pub(crate) fn is_dash(character: char) -> bool {
    matches!(character, '-' | '\u{2010}'..='\u{2015}' | '\u{2212}')
}

#[inline]
pub(super) fn letter(piece: Piece) -> char {
    char::from(piece).to_ascii_uppercase()
}

/// The man of a capital letter.
#[inline]
pub(super) fn piece_of(letter: u8) -> Option<Piece> {
    b"PNBRQK".iter().position(|&known| known == letter).map(Piece::index)
}

#[inline]
pub(super) fn write_square(text: &mut String, square: Square) {
    text.push(square.file().into());
    text.push(square.rank().into());
}

/// Takes the last mark off `marks` if `read` knows it.
#[inline]
pub(super) fn take_last<T>(marks: &mut &[u8], read: impl FnOnce(u8) -> Option<T>) -> Option<T> {
    let (&last, rest) = marks.split_last()?;
    read(last).inspect(|_| *marks = rest)
}

/// Takes the first mark off `marks` if `read` knows it.
#[inline]
pub(super) fn take_first<T>(marks: &mut &[u8], read: impl FnOnce(u8) -> Option<T>) -> Option<T> {
    let (&first, rest) = marks.split_first()?;
    read(first).inspect(|_| *marks = rest)
}

/// A reader for [`take_first`] and [`take_last`] that knows each of `wanted`.
#[inline]
pub(super) fn one_of(wanted: &'static [u8]) -> impl Fn(u8) -> Option<u8> {
    |mark| wanted.contains(&mark).then_some(mark)
}
