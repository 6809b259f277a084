//! Text files as editors and web pages leave them.

use std::io::{self, BufRead, BufReader, Read};

use flate2::bufread::MultiGzDecoder;

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// Why bytes are not text.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DecodeError {
    /// The file starts as UTF-16 and does not go on so.
    #[error("the file starts as UTF-16 but is cut short or damaged; save it as UTF-8")]
    BrokenUtf16,
    /// The file holds a zero byte.
    #[error("this is not a text file: it holds zero bytes")]
    Binary,
    /// The file cannot be read, or its compression is damaged.
    #[error("cannot read the file: {0}")]
    Io(#[from] io::Error),
}

/// Decodes UTF-8, UTF-16 or Windows-1252 (which covers Latin-1). The byte-order mark is dropped,
/// every line ends in `\n`, and no-break spaces become spaces.
///
/// ```
/// use kriegbench_notation::text::decode;
///
/// assert_eq!(decode(b"Z\xfcge\r\n").unwrap(), "Züge\n");
/// ```
///
/// # Errors
/// If the bytes are text in none of these.
pub fn decode(bytes: &[u8]) -> Result<String, DecodeError> {
    let mut decoder = Decoder::plain(bytes);
    let mut text = String::new();
    while decoder.read_into(&mut text, bytes.len())? {}
    Ok(text)
}

/// [`decode`] for a stream of any length.
pub struct Decoder<'a> {
    source: Box<dyn Read + 'a>,
    /// Known once the first two bytes have been read.
    encoding: Option<Encoding>,
    /// The start of a character whose end has not been read yet.
    pending: Vec<u8>,
    is_after_return: bool,
}

#[derive(Clone, Copy)]
enum Encoding {
    Bytes,
    Utf16(fn([u8; 2]) -> u16),
}

impl<'a> Decoder<'a> {
    /// Reads `source`, and unpacks it if it is gzip.
    ///
    /// # Errors
    /// If its first bytes cannot be read.
    pub fn new(source: impl Read + 'a) -> Result<Self, DecodeError> {
        let mut source = BufReader::new(source);
        let is_gzip = source.fill_buf()?.starts_with(&GZIP_MAGIC);
        Ok(if is_gzip { Self::plain(MultiGzDecoder::new(source)) } else { Self::plain(source) })
    }

    fn plain(source: impl Read + 'a) -> Self {
        Self {
            source: Box::new(source),
            encoding: None,
            pending: Vec::new(),
            is_after_return: false,
        }
    }

    /// Appends the text of about `bytes` more bytes. Tells whether there may be more.
    ///
    /// # Errors
    /// If the source fails, or is not text.
    pub fn read_into(&mut self, text: &mut String, bytes: usize) -> Result<bool, DecodeError> {
        let wanted = bytes.max(2);
        let has_more =
            self.source.by_ref().take(wanted as u64).read_to_end(&mut self.pending)? == wanted;
        let encoding = *self.encoding.get_or_insert(match self.pending[..] {
            [0xff, 0xfe, ..] | [1..=127, 0, ..] => Encoding::Utf16(u16::from_le_bytes),
            [0xfe, 0xff, ..] | [0, 1..=127, ..] => Encoding::Utf16(u16::from_be_bytes),
            _ => Encoding::Bytes,
        });
        let whole =
            if has_more { encoding.whole_characters(&self.pending) } else { self.pending.len() };
        let mut piece = encoding.decode(&self.pending[..whole])?;
        self.pending.drain(..whole);
        if piece.contains('\0') {
            return Err(DecodeError::Binary);
        }
        if !piece.is_empty() {
            let ends_a_crlf = self.is_after_return && piece.starts_with('\n');
            self.is_after_return = piece.ends_with('\r');
            if ends_a_crlf {
                piece.remove(0);
            }
        }
        if piece.contains('\r') {
            piece = piece.replace("\r\n", "\n").replace('\r', "\n");
        }
        if !piece.is_ascii() || piece.contains('\u{1a}') {
            // Files that were joined have marks in the middle, and DOS ended its files with 0x1a.
            piece = piece.replace(['\u{feff}', '\u{1a}'], "").replace(['\u{a0}', '\u{202f}'], " ");
        }
        text.push_str(&piece);
        Ok(has_more)
    }
}

impl Encoding {
    /// The length of `bytes` without a last character that may be unfinished.
    fn whole_characters(self, bytes: &[u8]) -> usize {
        match self {
            Self::Bytes => (bytes.len().saturating_sub(3)..bytes.len())
                .rfind(|&at| bytes[at] >= 0xc0)
                .unwrap_or(bytes.len()),
            Self::Utf16(unit) => {
                let (units, _) = bytes.as_chunks();
                let ends_in_high_surrogate =
                    units.last().is_some_and(|&last| (0xd800..0xdc00).contains(&unit(last)));
                2 * (units.len() - usize::from(ends_in_high_surrogate))
            }
        }
    }

    fn decode(self, bytes: &[u8]) -> Result<String, DecodeError> {
        match (self, bytes.as_chunks()) {
            (Self::Utf16(unit), (units, [])) => char::decode_utf16(units.iter().copied().map(unit))
                .collect::<Result<_, _>>()
                .map_err(|_| DecodeError::BrokenUtf16),
            (Self::Utf16(_), _) => Err(DecodeError::BrokenUtf16),
            // Byte by byte, since an editor may have added Latin-1 to a file that was UTF-8.
            (Self::Bytes, _) => {
                let mut text = String::with_capacity(bytes.len());
                for chunk in bytes.utf8_chunks() {
                    text.push_str(chunk.valid());
                    text.extend(chunk.invalid().iter().map(windows_1252));
                }
                Ok(text)
            }
        }
    }
}

fn windows_1252(&byte: &u8) -> char {
    const FROM_0X80: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";
    byte.checked_sub(0x80)
        .and_then(|index| FROM_0X80.chars().nth(index.into()))
        .unwrap_or(byte.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_reads_alike() {
        let clean = "name = Züge – 1\nx\n";
        let utf16 =
            |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
        let marked = format!("\u{feff}{clean}");
        let saved: [Vec<u8>; 7] = [
            marked.clone().into(),
            clean.replace('\n', "\r\n").into(),
            clean.replace('\n', "\r").replace(' ', "\u{a0}").into(),
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
            utf16(clean, u16::to_le_bytes),
            b"name = Z\xfcge \x96 1\nx\n".into(),
        ];
        for bytes in saved {
            assert_eq!(decode(&bytes).unwrap(), clean, "{bytes:?}");
            for step in 2..6 {
                let mut decoder = Decoder::new(&bytes[..]).unwrap();
                let mut text = String::new();
                while decoder.read_into(&mut text, step).unwrap() {}
                assert_eq!(text, clean, "{bytes:?} by {step}");
            }
        }
    }

    #[test]
    fn what_is_not_text_is_refused() {
        assert!(matches!(decode(b"\xff\xfea\0b"), Err(DecodeError::BrokenUtf16)));
        assert!(matches!(decode(b"\x1f\x8b\x08\0\0"), Err(DecodeError::Binary)));
    }
}
