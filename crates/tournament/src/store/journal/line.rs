//! One game as one line of tab-separated text, behind a checksum of the rest of the line.

use std::io::Write;

use kriegbench_board::Outcome;
use kriegbench_game::{Annotations, Game, Record, Tally, Variant};

pub const HEADER: &str = "#crc32\tgame\tvariant\tpair\tseed\twhite\tblack\tresult\tending\t\
                                 white_tally\tblack_tally\tstart\topening\tattempts\tannotations\n";

/// The checksum and the tab after it.
const PREFIX_BYTES: usize = 9;
/// Room for all fields but the attempts, in a usual game.
const USUAL_FIELD_BYTES: usize = 400;

/// The line for a game, with its line feed.
pub fn write(game: &Game) -> Vec<u8> {
    let Game { pair, names: [white, black], record } = game;
    let Record { variant, seed, opening, attempts, outcome, annotations, .. } = record;
    let mut line = Vec::with_capacity(attempts.len() + USUAL_FIELD_BYTES);
    line.resize(PREFIX_BYTES, 0);
    // Writing to memory cannot fail.
    let _ = write!(line, "{}\t{variant}\t{pair}\t{seed}\t{white}\t{black}", game.id());
    let _ = write!(line, "\t{}\t{}", outcome.result(), outcome.ending);
    for Tally { attempts, moves, illegal } in record.tallies {
        let _ = write!(line, "\t{attempts},{moves},{illegal}");
    }
    let start = record.start.as_deref().unwrap_or("-");
    let _ = write!(line, "\t{start}\t{opening}\t{attempts}\t{annotations}");
    let (prefix, fields) = line.split_at_mut(PREFIX_BYTES);
    prefix.copy_from_slice(&prefix_of(fields));
    line.push(b'\n');
    line
}

/// The game of a line, if that is intact.
pub fn read(line: &[u8]) -> Option<Game> {
    if is_intact(line) { Fields::read(line).map(Fields::into_game) } else { None }
}

/// The CRC-32 of `fields` in eight hexadecimal digits, and a tab.
fn prefix_of(fields: &[u8]) -> [u8; PREFIX_BYTES] {
    let checksum = crc32fast::hash(fields);
    let mut prefix = [b'\t'; PREFIX_BYTES];
    for (place, digit) in prefix[..8].iter_mut().rev().enumerate() {
        *digit = b"0123456789abcdef"[(checksum >> (4 * place)) as usize % 16];
    }
    prefix
}

/// A line without its line ending. Git or an editor may have made that CRLF.
pub(super) fn trimmed(line: &[u8]) -> &[u8] {
    let line = line.strip_suffix(b"\n").unwrap_or(line);
    line.strip_suffix(b"\r").unwrap_or(line)
}

/// Whether a line holds no game and is no damage either.
pub(super) fn is_filler(line: &[u8]) -> bool {
    let line = trimmed(line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line));
    line.is_empty() || line == HEADER.trim_end().as_bytes()
}

pub(super) fn is_intact(line: &[u8]) -> bool {
    let parts = trimmed(line).split_at_checked(PREFIX_BYTES);
    parts.is_some_and(|(prefix, fields)| prefix == prefix_of(fields))
}

pub fn is_forfeit(line: &[u8]) -> bool {
    is_intact(line) && Fields::read(line).is_some_and(|fields| fields.outcome.ending.is_forfeit())
}

/// The fields of a line, borrowed from it.
pub(super) struct Fields<'a> {
    pub(super) variant: Variant,
    pub(super) pair: u64,
    pub(super) seed: u64,
    pub(super) names: [&'a str; 2],
    pub(super) outcome: Outcome,
    tallies: [Tally; 2],
    start: &'a str,
    opening: &'a str,
    attempts: &'a str,
    annotations: Annotations,
}

impl<'a> Fields<'a> {
    pub(super) fn read(line: &'a [u8]) -> Option<Self> {
        let mut rest = str::from_utf8(trimmed(line).get(PREFIX_BYTES..)?).ok()?;
        let mut next = || {
            let (field, tail) = rest.split_at(memchr::memchr(b'\t', rest.as_bytes())?);
            rest = &tail[1..];
            Some(field)
        };
        let _id = next()?;
        Some(Self {
            variant: Variant::named(next()?)?,
            pair: next()?.parse().ok()?,
            seed: next()?.parse().ok()?,
            names: [next()?, next()?],
            outcome: Outcome::from_words(next()?, next()?)?,
            tallies: [read_tally(next()?)?, read_tally(next()?)?],
            start: next()?,
            opening: next()?,
            attempts: next()?,
            annotations: Annotations::read(rest)?,
        })
    }

    /// As [`Record::plies`].
    pub(super) fn plies(&self) -> u64 {
        let [white, black] = self.tallies;
        self.opening.split_whitespace().count() as u64 + white.moves + black.moves
    }

    pub(super) fn into_game(self) -> Game {
        let record = Record {
            variant: self.variant,
            seed: self.seed,
            start: if self.start == "-" { None } else { Some(self.start.to_owned()) },
            opening: self.opening.to_owned(),
            attempts: self.attempts.to_owned(),
            outcome: self.outcome,
            tallies: self.tallies,
            annotations: self.annotations,
            fault: None,
        };
        Game { pair: self.pair, names: self.names.map(str::to_owned), record }
    }
}

fn read_tally(text: &str) -> Option<Tally> {
    let mut counts = text.split(',');
    let mut next = || counts.next()?.parse::<u32>().ok().map(u64::from);
    Some(Tally { attempts: next()?, moves: next()?, illegal: next()? })
}
