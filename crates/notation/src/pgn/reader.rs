//! The games of a stream, one at a time, in bounded memory.

use std::io::Read;

use super::endings::Endings;
use super::scanner::Scanner;
use super::{Game, PgnError};
use crate::text::{DecodeError, Decoder, GuessedEncoding};

const MAX_GAME_BYTES: usize = 16 << 20;
const CHUNK_BYTES: usize = 1 << 18;

/// Reads games from text in any encoding that [`Decoder`] knows. A malformed game is an error, and
/// the games after it still come.
#[derive(Default)]
pub struct Reader<'a> {
    /// `None` at the end of the stream.
    decoder: Option<Decoder<'a>>,
    text: String,
    /// Where the next game starts in `text`, and on which line.
    start: usize,
    line: usize,
    games: u64,
    endings: Endings,
    guessed_encoding: Option<GuessedEncoding>,
}

fn fatal(line: usize, reason: impl ToString) -> PgnError {
    PgnError { line, game: None, reason: reason.to_string() }
}

impl<'a> Reader<'a> {
    /// Reads `source`, and unpacks it if it is compressed.
    pub fn new(source: impl Read + 'a) -> Result<Self, PgnError> {
        Ok(Self::after(String::new(), Decoder::new(source, None).map_err(|error| fatal(1, error))?))
    }

    /// Goes on with a decoder that has already given `text`.
    pub fn after(text: String, decoder: Decoder<'a>) -> Self {
        Self {
            guessed_encoding: decoder.guessed_encoding(),
            decoder: Some(decoder),
            ..Self::of_text(text)
        }
    }

    /// Reads text that a [`Decoder`] has given in full.
    pub fn of_text(text: String) -> Self {
        Self { text, line: 1, ..Self::default() }
    }

    /// What is doubtful in the text so far, though it could be read.
    pub fn warnings(&self) -> Vec<PgnError> {
        let mut warnings = Vec::new();
        if let Some(guess) = self.guessed_encoding {
            let reason = format!(
                "the file is not UTF-8, and is read as {}. \
                 If names look wrong, give its encoding with `--encoding`",
                guess.name()
            );
            warnings.push(PgnError { line: guess.line, game: None, reason });
        }
        warnings.extend(self.endings.warning());
        warnings
    }

    /// Multiplies the text that waits, so that a long game is scanned only a few times.
    fn refill(&mut self) -> Result<(), DecodeError> {
        self.text.drain(..std::mem::take(&mut self.start));
        let bytes =
            (7 * self.text.len()).min(MAX_GAME_BYTES.saturating_sub(self.text.len())) + CHUNK_BYTES;
        let Some(decoder) = &mut self.decoder else { return Ok(()) };
        let has_more = decoder.read_into(&mut self.text, bytes)?;
        self.guessed_encoding = decoder.guessed_encoding();
        if !has_more {
            self.decoder = None;
        }
        Ok(())
    }

    fn give_up(&mut self, reason: impl ToString) -> PgnError {
        self.decoder = None;
        self.text = String::new();
        self.start = 0;
        fatal(self.line, reason)
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Game, PgnError>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let rest = &self.text[self.start..];
            let scan = Scanner::scan(rest);
            if scan.length > MAX_GAME_BYTES {
                return Some(Err(self.give_up(format_args!(
                    "game {} is past the limit of 16 MiB",
                    self.games + 1
                ))));
            }
            // A game counts as whole only with text after it, since its last word may be cut short.
            if self.decoder.is_some() && rest.len() - scan.length < Scanner::LOOKAHEAD {
                match self.refill() {
                    Ok(()) => continue,
                    Err(error) => return Some(Err(self.give_up(error))),
                }
            }
            let text = &rest[..scan.length];
            let first_line = self.line;
            self.line += memchr::memchr_iter(b'\n', text.as_bytes()).count();
            self.start += scan.length;
            let game =
                Game { text: text.to_owned(), first_line, number: self.games + 1, ..scan.game };
            match scan.error {
                None if scan.is_empty && scan.length == 0 => return None,
                None if scan.is_empty => {}
                error => {
                    self.games += 1;
                    return Some(match error {
                        Some((place, reason)) => Err(game.fault_at(place, reason)),
                        None => {
                            self.endings.add(&game);
                            Ok(game)
                        }
                    });
                }
            }
        }
    }
}
