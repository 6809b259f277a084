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
    symbols: ArrayVec<u8, 40>,
    /// Whether a suffix told of a check.
    pub(super) checks: bool,
}

impl Spelling {
    #[inline]
    pub(super) fn of(text: &str) -> Option<Self> {
        let mut symbols = ArrayVec::new();
        for character in text.chars() {
            let symbol = match character {
                't' if symbols.last() == Some(&b'K') => {
                    symbols.pop();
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
            symbols.try_push(symbol).ok()?;
        }
        let mut checks = false;
        while !symbols.last().is_some_and(u8::is_ascii_digit)
            && let Some((suffix, is_check)) =
                SUFFIXES.iter().find(|(suffix, _)| symbols.ends_with(suffix.as_bytes()))
        {
            symbols.truncate(symbols.len() - suffix.len());
            checks |= is_check;
        }
        // German books put the mark of a capture last.
        if symbols.last() == Some(&b'x') && text.contains(':') {
            symbols.pop();
        }
        Some(Self { symbols, checks })
    }

    pub(super) fn symbols(&self) -> &[u8] {
        &self.symbols
    }
}

/// Whether `word` is nothing but what may follow a move, such as `dis.ch.` or `e.p.`.
pub(crate) fn is_suffix(word: &str) -> bool {
    word.starts_with(['c', 'd', 'e', 'm', 'M', '+', '#'])
        && Spelling::of(word).is_some_and(|spelling| spelling.symbols.is_empty())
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

/// Takes the last symbol off `symbols` if `read` knows it.
#[inline]
pub(super) fn take_last<T>(symbols: &mut &[u8], read: impl FnOnce(u8) -> Option<T>) -> Option<T> {
    let (&last, rest) = symbols.split_last()?;
    let value = read(last)?;
    *symbols = rest;
    Some(value)
}

/// Takes the first symbol off `symbols` if `read` knows it.
#[inline]
pub(super) fn take_first<T>(symbols: &mut &[u8], read: impl FnOnce(u8) -> Option<T>) -> Option<T> {
    let (&first, rest) = symbols.split_first()?;
    let value = read(first)?;
    *symbols = rest;
    Some(value)
}

/// A reader for [`take_first`] and [`take_last`] that knows each of `wanted`.
#[inline]
pub(super) fn one_of(wanted: &'static [u8]) -> impl Fn(u8) -> Option<u8> {
    |symbol| if wanted.contains(&symbol) { Some(symbol) } else { None }
}
