//! Text files as editors and web pages leave them.

mod encoding;
mod format;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read};

use flate2::bufread::MultiGzDecoder;

use self::encoding::Encoding;
pub use self::encoding::{GuessedEncoding, is_plausibly_western};

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// Why bytes are not text.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DecodeError {
    /// The file starts as UTF-16 and does not go on so.
    #[error("the file starts as UTF-16 but is cut short or damaged; save it as UTF-8")]
    BrokenUtf16,
    /// The file holds a zero byte within a line, or several in a row.
    #[error("this is not a text file: it holds zero bytes")]
    Binary,
    /// The file cannot be read, or its compression is damaged.
    #[error("cannot read the file: {0}")]
    Io(#[from] io::Error),
    /// The file starts as a known format that is not read.
    #[error("this is {name}; {remedy}")]
    OtherFormat { name: &'static str, remedy: &'static str },
    /// No encoding has this name.
    #[error(
        "unknown encoding {0:?}; examples are utf-8, windows-1250, windows-1251, iso-8859-2, \
         koi8-r, macintosh, shift_jis and gbk"
    )]
    UnknownEncoding(String),
    /// The file is not in the encoding that was named.
    #[error("line {line} is not valid {encoding}")]
    NotInEncoding { encoding: &'static str, line: usize },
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
    /// The encoding that the user named.
    named: Option<&'static encoding_rs::Encoding>,
    /// Known once the first bytes have been read.
    encoding: Option<Encoding>,
    guess: Option<GuessedEncoding>,
    /// The start of a character whose end has not been read yet.
    pending: Vec<u8>,
    is_after_return: bool,
    /// The last two characters so far, zero bytes among them.
    tail: [char; 2],
    is_finished: bool,
    /// The line that is being read, from 1.
    line: usize,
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
            named: None,
            encoding: None,
            guess: None,
            pending: Vec::new(),
            is_after_return: false,
            tail: ['\n'; 2],
            is_finished: false,
            line: 1,
        }
    }

    /// Reads the encoding of this name, unless the file starts with a byte-order mark. Call it
    /// before reading.
    ///
    /// # Errors
    /// If no encoding has this name.
    pub fn with_encoding(mut self, name: &str) -> Result<Self, DecodeError> {
        self.named = Some(encoding::by_name(name)?);
        Ok(self)
    }

    /// What was assumed, if the text so far was not UTF-8 and no encoding was named.
    pub fn guessed_encoding(&self) -> Option<GuessedEncoding> {
        self.guess
    }

    /// Appends the text of about `bytes` more bytes. Tells whether there may be more.
    ///
    /// # Errors
    /// If the source fails, or is not text.
    pub fn read_into(&mut self, text: &mut String, bytes: usize) -> Result<bool, DecodeError> {
        // The decoders of `encoding_rs` panic if they are used after their end.
        if self.is_finished {
            return Ok(false);
        }
        // A byte-order mark must be seen whole.
        let wanted = bytes.max(if self.encoding.is_some() { 2 } else { 4 });
        let has_more =
            self.source.by_ref().take(wanted as u64).read_to_end(&mut self.pending)? == wanted;
        self.is_finished = !has_more;
        let encoding = match &mut self.encoding {
            Some(encoding) => encoding,
            unknown => {
                format::refuse_others(&self.pending)?;
                unknown.insert(Encoding::detect(&self.pending, self.named))
            }
        };
        let piece = encoding.decode(&mut self.pending, has_more)?;
        self.refuse_binary(&piece.text)?;
        if let Some(offset) = piece.first_invalid {
            let line = self.line + count_lines(&self.unify_line_ends(&piece.text[..offset]));
            if let Some(Encoding::Named(decoder)) = &self.encoding {
                return Err(DecodeError::NotInEncoding {
                    encoding: decoder.encoding().name(),
                    line,
                });
            }
            let guess = self.guess.get_or_insert(GuessedEncoding::at(line));
            guess.is_plausible &= piece.is_plausible;
        }
        let mut clean = self.unify_line_ends(&piece.text);
        if !piece.text.is_empty() {
            self.is_after_return = piece.text.ends_with('\r');
        }
        if !clean.is_ascii() || memchr::memchr2(0, 0x1a, clean.as_bytes()).is_some() {
            // Files that were joined have marks in the middle, and DOS ended its files with 0x1a.
            let unmarked = clean.replace(['\u{feff}', '\u{1a}', '\0'], "");
            clean = unmarked.replace(['\u{a0}', '\u{202f}'], " ").into();
        }
        self.line += count_lines(&clean);
        text.push_str(&clean);
        Ok(has_more)
    }

    /// Programs in C may write a line with the zero byte that ends its string. No other is text.
    fn refuse_binary(&mut self, piece: &str) -> Result<(), DecodeError> {
        let is_plain = self.tail[1] != '\0' && !piece.contains('\0');
        let start =
            if is_plain { piece.floor_char_boundary(piece.len().saturating_sub(1)) } else { 0 };
        for next in piece[start..].chars() {
            let [before, last] = self.tail;
            let is_at_line_end = [before, next].iter().any(|symbol| matches!(symbol, '\n' | '\r'));
            if last == '\0' && (next == '\0' || !is_at_line_end) {
                return Err(DecodeError::Binary);
            }
            self.tail = [last, next];
        }
        Ok(())
    }

    /// The next piece of the text, with `\n` for every line end.
    fn unify_line_ends<'t>(&self, mut piece: &'t str) -> Cow<'t, str> {
        if self.is_after_return {
            piece = piece.strip_prefix('\n').unwrap_or(piece);
        }
        if piece.contains('\r') {
            return piece.replace("\r\n", "\n").replace('\r', "\n").into();
        }
        piece.into()
    }
}

fn count_lines(text: &str) -> usize {
    memchr::memchr_iter(b'\n', text.as_bytes()).count()
}
