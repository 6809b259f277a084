//! From bytes to characters.

use encoding_rs::{DecoderResult, WINDOWS_1252};

use super::DecodeError;

/// The encoding that was assumed for bytes that are not UTF-8.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GuessedEncoding {
    /// The encoding's name.
    pub name: &'static str,
    /// The first line that is not UTF-8, from 1.
    pub line: usize,
    /// Whether the result passes [`is_plausibly_western`].
    pub is_plausible: bool,
}

impl GuessedEncoding {
    pub(super) fn at(line: usize) -> Self {
        Self { name: WINDOWS_1252.name(), line, is_plausible: true }
    }
}

/// Whether `text` may be Western European, rather than another encoding read as Windows-1252. That
/// gives whole words of accented letters, or signs and capitals in the middle of words.
pub fn is_plausibly_western(text: &str) -> bool {
    /// Signs that hold letters in other encodings, and that Western text does not join to a word.
    const SIGNS: &str = "£¤¥¦¨¬¯±³¶¸¹¼¾÷ƒˆ˜†‡‰";
    let is_accented = |c: char| !c.is_ascii() && c.is_alphabetic();
    let is_capital = |c: char| is_accented(c) && c.is_uppercase();
    let mut before = [' '; 2];
    for c in text.chars() {
        let [second_last, last] = before;
        let is_run = is_accented(second_last) && is_accented(last) && is_accented(c);
        let is_sign_in_word = SIGNS.contains(last) && c.is_alphabetic()
            || SIGNS.contains(c) && c != '³' && last.is_alphabetic();
        let is_inner_capital = last.is_lowercase() && is_capital(c)
            || second_last.is_alphabetic() && is_capital(last) && c.is_lowercase();
        let is_unassigned = !c.is_ascii() && c.is_control();
        if is_run || is_sign_in_word || is_inner_capital || is_unassigned {
            return false;
        }
        before = [last, c];
    }
    true
}

pub(super) fn by_name(name: &str) -> Result<&'static encoding_rs::Encoding, DecodeError> {
    // The second spelling covers `latin-1`, `cp-1251` and `utf_8`.
    let spellings = [name.to_owned(), name.replace(['-', '_', ' '], ""), name.replace('_', "-")];
    spellings
        .iter()
        .find_map(|label| encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()))
        .ok_or_else(|| DecodeError::UnknownEncoding(name.to_owned()))
}

pub(super) enum Encoding {
    /// UTF-8, with Windows-1252 for each byte that is not: an editor may have mixed the two.
    Mixed,
    Utf16(encoding_rs::Decoder),
    Named(encoding_rs::Decoder),
}

/// Some decoded text.
pub(super) struct Piece {
    pub(super) text: String,
    /// Where in `text` the first byte stood that does not belong to the encoding.
    pub(super) first_invalid: Option<usize>,
    /// Whether what was read as Windows-1252 looks right.
    pub(super) is_plausible: bool,
}

impl Encoding {
    /// The encoding of a file that starts with `head`.
    pub(super) fn detect(head: &[u8], named: Option<&'static encoding_rs::Encoding>) -> Self {
        let utf16 = match (head, named) {
            ([0xff, 0xfe, ..] | [1..=127, 0, ..], _) => encoding_rs::UTF_16LE,
            ([0xfe, 0xff, ..] | [0, 1..=127, ..], _) => encoding_rs::UTF_16BE,
            (_, Some(named)) => return Self::Named(named.new_decoder()),
            (_, None) => return Self::Mixed,
        };
        Self::Utf16(utf16.new_decoder_without_bom_handling())
    }

    /// Decodes and removes `bytes`, but for a last character that may be unfinished.
    pub(super) fn decode(
        &mut self,
        bytes: &mut Vec<u8>,
        has_more: bool,
    ) -> Result<Piece, DecodeError> {
        match self {
            Self::Mixed => Ok(decode_mixed(bytes, has_more)),
            Self::Named(decoder) => Ok(decode_strictly(decoder, bytes, has_more)),
            Self::Utf16(decoder) => {
                let piece = decode_strictly(decoder, bytes, has_more);
                if piece.first_invalid.is_some() {
                    return Err(DecodeError::BrokenUtf16);
                }
                Ok(piece)
            }
        }
    }
}

/// Stops at the first invalid byte.
fn decode_strictly(
    decoder: &mut encoding_rs::Decoder,
    bytes: &mut Vec<u8>,
    has_more: bool,
) -> Piece {
    let room = decoder.max_utf8_buffer_length_without_replacement(bytes.len());
    let mut text = String::with_capacity(room.unwrap_or_default());
    let (result, _) = decoder.decode_to_string_without_replacement(bytes, &mut text, !has_more);
    bytes.clear();
    let first_invalid = if result == DecoderResult::InputEmpty { None } else { Some(text.len()) };
    Piece { text, first_invalid, is_plausible: true }
}

fn decode_mixed(bytes: &mut Vec<u8>, has_more: bool) -> Piece {
    let mut whole = bytes.len();
    if has_more {
        whole = (whole.saturating_sub(3)..whole).rfind(|&at| bytes[at] >= 0xc0).unwrap_or(whole);
    }
    let mut text = String::with_capacity(whole);
    let mut first_invalid = None;
    for chunk in bytes[..whole].utf8_chunks() {
        text.push_str(chunk.valid());
        if !chunk.invalid().is_empty() {
            first_invalid.get_or_insert(text.len());
            text.push_str(&WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0);
        }
    }
    let mut is_plausible = true;
    if first_invalid.is_some() {
        // Lines of valid UTF-8 may be in any script.
        let lines = bytes[..whole].split(|byte| b"\r\n".contains(byte));
        is_plausible = lines
            .zip(text.split(['\r', '\n']))
            .all(|(raw, line)| raw == line.as_bytes() || is_plausibly_western(line));
    }
    bytes.drain(..whole);
    Piece { text, first_invalid, is_plausible }
}
