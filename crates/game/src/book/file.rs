//! A book's file, as lines or as games.

use std::path::Path;

use kriegbench_notation::book::is_blank_or_comment;
use kriegbench_notation::pgn;
use kriegbench_notation::text::{Decoder, GuessedEncoding};
use rayon::prelude::*;

use crate::Error;
use crate::input::{self, Input};

/// How much of a file is read at a time. It is also the limit on a line.
const CHUNK_BYTES: usize = 1 << 20;
/// The extensions of books that only their own programs read.
const BINARY_BOOKS: [(&str, &str); 4] =
    [("bin", "Polyglot"), ("abk", "Arena"), ("ctg", "ChessBase"), ("cbh", "ChessBase")];

/// A book that is being read, a chunk at a time.
pub(super) struct BookFile<'a> {
    path: &'a Path,
    pub(super) extension: String,
    decoder: Decoder<'static>,
    /// What has been read and not yet used.
    text: String,
    has_more: bool,
}

impl<'a> BookFile<'a> {
    pub(super) fn open(path: &'a Path) -> Result<Self, Error> {
        if !path.is_file() {
            let reason = if path.exists() { "it is not a file" } else { "there is no such file" };
            return Err(Error::refused(path, format!("cannot read the book: {reason}")));
        }
        let read = input::open(path, None).and_then(|Input { decoder, extension }| {
            let mut file = Self { path, extension, decoder, text: String::new(), has_more: true };
            file.read_chunk()?;
            Ok(file)
        });
        read.map_err(|error| {
            let extension = input::text_extension(path);
            let binary = BINARY_BOOKS.iter().find(|(known, _)| *known == extension);
            let Some((_, program)) = binary else { return error };
            let reason = format!("binary books of {program} are not read; export it as PGN or EPD");
            Error::refused(path, reason)
        })
    }

    /// The whole lines of the first chunk that are neither blank nor comments.
    pub(super) fn first_lines(&self) -> impl Iterator<Item = &str> {
        let lines = self.complete_lines().lines().map(str::trim);
        lines.filter(|line| !is_blank_or_comment(line))
    }

    /// What was assumed of the text so far, if it was not UTF-8.
    pub(super) fn guessed_encoding(&self) -> Option<GuessedEncoding> {
        self.decoder.guessed_encoding()
    }

    pub(super) fn into_games(self) -> pgn::Reader<'static> {
        pgn::Reader::after(self.text, self.decoder)
    }

    /// Calls `read` with each line and its number. An error of `read` gets the line's place.
    pub(super) fn read_lines(
        &mut self,
        mut read: impl FnMut(usize, &str) -> Result<(), String>,
    ) -> Result<(), Error> {
        self.read_prepared_lines(|_| (), |number, line, ()| read(number, line))
    }

    /// The same, and `read` also gets what `prepare` has made of the line on any thread.
    pub(super) fn read_prepared_lines<T: Send>(
        &mut self,
        prepare: impl Fn(&str) -> T + Sync,
        mut read: impl FnMut(usize, &str, T) -> Result<(), String>,
    ) -> Result<(), Error> {
        let mut number = 0;
        while self.has_more || !self.text.is_empty() {
            let lines = self.complete_lines();
            let prepare = |line| (line, prepare(line));
            // A short book starts no threads.
            let prepared: Vec<_> = if self.has_more {
                lines.par_lines().map(prepare).collect()
            } else {
                lines.lines().map(prepare).collect()
            };
            for (line, prepared) in prepared {
                number += 1;
                read(number, line, prepared)
                    .map_err(|reason| input::refuse_line(self.path, number, reason))?;
            }
            self.text.drain(..lines.len());
            if self.text.len() > CHUNK_BYTES {
                let reason = "this line is past the limit of 1 MiB";
                return Err(input::refuse_line(self.path, number + 1, reason));
            }
            self.read_chunk()?;
        }
        Ok(())
    }

    fn read_chunk(&mut self) -> Result<(), Error> {
        if self.has_more {
            let read = self.decoder.read_into(&mut self.text, CHUNK_BYTES);
            self.has_more = read.map_err(|error| Error::refused(self.path, error.to_string()))?;
        }
        Ok(())
    }

    /// The text up to the end of its last complete line.
    fn complete_lines(&self) -> &str {
        if !self.has_more {
            return &self.text;
        }
        self.text.rfind('\n').map_or("", |last| &self.text[..=last])
    }
}
