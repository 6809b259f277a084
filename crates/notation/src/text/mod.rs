//! Text files as editors, packers and web pages leave them.

mod encoding;
mod error;
#[cfg(test)]
mod tests;
mod unpack;

use std::borrow::Cow;
use std::io::{self, BufReader, Read};

use bstr::ByteSlice;
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

pub use self::encoding::GuessedEncoding;
pub use self::error::DecodeError;
pub use self::unpack::COMPRESSED_EXTENSIONS;

/// How far a read goes on to find the end of a word.
const MAX_WORD_BYTES: u64 = 1 << 16;

/// All the text of `bytes`, as a [`Decoder`] gives it. Nothing is unpacked, so its size is bounded.
///
/// ```
/// use kriegbench_notation::text::decode;
///
/// assert_eq!(decode(b"Z\xfcge\r\n").unwrap(), "Züge\n");
/// ```
pub fn decode(bytes: &[u8]) -> Result<String, DecodeError> {
    let mut text = String::new();
    Decoder::plain(bytes, None)?.read_into(&mut text, usize::MAX)?;
    Ok(text)
}

/// The text of a stream of any length. Byte-order marks are dropped, every line ends in `\n`, and
/// no-break spaces become spaces.
///
/// A byte-order mark or the user tells the encoding. Otherwise each line that is not UTF-8 is read in
/// one guessed encoding, since a collection of games may be joined from files of both kinds.
pub struct Decoder<'a> {
    source: BufReader<Box<dyn Read + 'a>>,
    /// The encoding that all the text must be in, if there is one.
    stated: Option<&'static Encoding>,
    guess: Option<GuessedEncoding>,
    /// The line that is being read, from 1.
    line: usize,
}

impl<'a> Decoder<'a> {
    /// Reads `source`, and unpacks it if it is gzip, bzip2, xz or zstd. A byte-order mark overrules
    /// the name of an `encoding`.
    ///
    /// # Errors
    /// If the first bytes cannot be read or are those of another format, or the encoding is unknown.
    pub fn new(source: impl Read + 'a, encoding: Option<&str>) -> Result<Self, DecodeError> {
        let named = encoding.map(encoding::by_name).transpose()?;
        Self::plain(unpack::unpack(source)?, named)
    }

    fn plain(
        source: impl Read + 'a,
        named: Option<&'static Encoding>,
    ) -> Result<Self, DecodeError> {
        let (head, source) = unpack::peek(source)?;
        unpack::refuse_other_formats(&head)?;
        let stated = match encoding::by_head(&head) {
            // The mark of UTF-8 says nothing of the files that were joined to the first.
            Some(marked) if marked == UTF_8 => None,
            marked => marked.or(named),
        };
        let source = DecodeReaderBytesBuilder::new()
            .encoding(stated.filter(|&encoding| encoding != UTF_8))
            .utf8_passthru(true)
            .build(source);
        Ok(Self { source: BufReader::new(Box::new(source)), stated, guess: None, line: 1 })
    }

    /// What was assumed, if the text so far was not all UTF-8 and no encoding was stated.
    pub fn guessed_encoding(&self) -> Option<GuessedEncoding> {
        self.guess
    }

    /// Appends about `bytes` more bytes of text. Tells whether there were that many.
    pub fn read_into(&mut self, text: &mut String, bytes: usize) -> Result<bool, DecodeError> {
        let mut chunk = self.read_words(bytes)?;
        let has_more = chunk.len() >= bytes;
        if chunk.find_byte(b'\r').is_some() {
            chunk = chunk.replace("\r\n", "\n").replace("\r", "\n");
        }
        if is_binary(&chunk) {
            return Err(DecodeError::Binary);
        }
        let mut piece = self.decode(&chunk)?;
        if !piece.is_ascii() || memchr::memchr2(0, 0x1a, piece.as_bytes()).is_some() {
            // Files that were joined have marks in the middle, and DOS ended its files with 0x1a.
            let unmarked = piece.replace(['\u{feff}', '\u{1a}', '\0'], "");
            piece = unmarked.replace(['\u{a0}', '\u{202f}'], " ").into();
        }
        self.line += count_lines(piece.as_bytes());
        text.push_str(&piece);
        Ok(has_more)
    }

    /// So many bytes, and on to a line feed, a space or a punctuation mark. No encoding has those
    /// within a character.
    fn read_words(&mut self, bytes: usize) -> io::Result<Vec<u8>> {
        let mut chunk = Vec::new();
        if self.source.by_ref().take(bytes as u64).read_to_end(&mut chunk)? < bytes {
            return Ok(chunk);
        }
        for byte in self.source.by_ref().take(MAX_WORD_BYTES).bytes() {
            chunk.push(byte?);
            if let Some(b'\n' | b' '..=b'/') = chunk.last() {
                break;
            }
        }
        Ok(chunk)
    }

    /// The text of `chunk`, which is UTF-8 already if an encoding was stated.
    fn decode<'c>(&mut self, chunk: &'c [u8]) -> Result<Cow<'c, str>, DecodeError> {
        let text = str::from_utf8(chunk);
        let first_invalid = match self.stated {
            // The transcoder has put this character for each invalid byte.
            Some(stated) if stated != UTF_8 => chunk.find_char(char::REPLACEMENT_CHARACTER),
            _ => text.err().map(|error| error.valid_up_to()),
        };
        let Some(place) = first_invalid else {
            return Ok(text.map_or_else(|_| chunk.to_str_lossy(), Cow::Borrowed));
        };
        let line = self.line + count_lines(&chunk[..place]);
        if let Some(stated) = self.stated {
            return Err(DecodeError::NotInEncoding { encoding: stated.name(), line });
        }
        let guess = *self.guess.get_or_insert_with(|| GuessedEncoding::of(chunk, line));
        Ok(Cow::Owned(chunk.lines_with_terminator().map(|line| guess.decode_line(line)).collect()))
    }
}

/// Programs in C may write a line with the zero byte that ends its string. No other is text.
fn is_binary(chunk: &[u8]) -> bool {
    memchr::memchr_iter(0, chunk).any(|place| {
        let before = place.checked_sub(1).map_or(b'\n', |before| chunk[before]);
        let after = chunk.get(place + 1).copied().unwrap_or(b'\n');
        after == 0 || (before != b'\n' && after != b'\n')
    })
}

fn count_lines(text: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', text).count()
}
