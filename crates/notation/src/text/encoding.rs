//! Which encoding a text is in.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::error::DecodeError;

/// The encoding that was assumed for lines that are not UTF-8.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GuessedEncoding {
    encoding: &'static Encoding,
    /// The first such line, from 1.
    pub line: usize,
}

impl GuessedEncoding {
    /// The likeliest for `bytes`, whose first line that is not UTF-8 is `line`.
    pub(super) fn of(bytes: &[u8], line: usize) -> Self {
        // The detector knows prose, and would take Latin-1's `½-½` or `e4×d5` for Chinese.
        let is_letter = |byte: &u8| matches!(byte, 0xc0..=0xd6 | 0xd8..);
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        for word in bytes.split_inclusive(u8::is_ascii_whitespace) {
            if word.iter().any(is_letter) && str::from_utf8(word).is_err() {
                detector.feed(word, false);
            }
        }
        // Latin-1 is PGN's own encoding, and a Western domain gives it the benefit of the doubt.
        Self { encoding: detector.guess(Some(b"fr"), Utf8Detection::Deny), line }
    }

    pub(super) fn decode_line(self, line: &[u8]) -> Cow<'_, str> {
        match str::from_utf8(line) {
            Ok(line) => line.into(),
            Err(_) => self.encoding.decode_without_bom_handling(line).0,
        }
    }

    /// The encoding's name.
    pub fn name(self) -> &'static str {
        self.encoding.name()
    }

    /// Whether it is Latin-1, which Windows-1252 covers.
    pub fn is_latin_1(self) -> bool {
        self.encoding == WINDOWS_1252
    }
}

pub(super) fn by_name(name: &str) -> Result<&'static Encoding, DecodeError> {
    // The second spelling covers `latin-1`, `cp-1251` and `utf_8`.
    let spellings = [name.to_owned(), name.replace(['-', '_', ' '], ""), name.replace('_', "-")];
    spellings
        .iter()
        .find_map(|label| Encoding::for_label_no_replacement(label.as_bytes()))
        .ok_or_else(|| DecodeError::UnknownEncoding(name.to_owned()))
}

/// The encoding that a byte-order mark tells, or the zero byte of a first character in UTF-16.
pub(super) fn by_head(head: &[u8]) -> Option<&'static Encoding> {
    match head {
        [1..=127, 0, ..] => Some(UTF_16LE),
        [0, 1..=127, ..] => Some(UTF_16BE),
        _ => Encoding::for_bom(head).map(|(encoding, _)| encoding),
    }
}
