//! One game as one line of tab-separated text, behind a checksum of the rest of the line.

use std::fmt::Write;

use kriegbench_board::Outcome;

use crate::game::Annotations;
use crate::{Game, Record, Tally, Variant};

pub(super) const HEADER: &str = "#crc32\tgame\tvariant\tpair\tseed\twhite\tblack\tresult\tending\twhite_tally\tblack_tally\tstart\topening\tattempts\tannotations\n";

/// The checksum and the tab after it.
const PREFIX: usize = 9;

/// The line for a game, with its line feed.
pub(crate) fn write(game: &Game) -> String {
    let Record { variant, seed, start, opening, attempts, outcome, tallies, annotations, .. } =
        &game.record;
    let (id, pair, [white, black]) = (game.id(), game.pair, &game.names);
    let mut line = String::with_capacity(attempts.len() + 400);
    let (result, ending) = (outcome.result(), outcome.ending);
    // Writing to a string cannot fail.
    let _ = write!(
        line,
        "00000000\t{id}\t{variant}\t{pair}\t{seed}\t{white}\t{black}\t{result}\t{ending}"
    );
    for Tally { attempts, moves, illegal } in tallies {
        let _ = write!(line, "\t{attempts},{moves},{illegal}");
    }
    let _ =
        write!(line, "\t{}\t{opening}\t{attempts}\t{annotations}", start.as_deref().unwrap_or("-"));
    let checksum = crc32fast::hash(&line.as_bytes()[PREFIX..]);
    line.replace_range(..PREFIX - 1, &format!("{checksum:08x}"));
    line.push('\n');
    line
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
    trimmed(line).split_at_checked(PREFIX).is_some_and(|(prefix, rest)| {
        prefix == format!("{:08x}\t", crc32fast::hash(rest)).as_bytes()
    })
}

/// The fields of a line, borrowed from it.
pub(super) struct Fields<'a> {
    pub(super) id: &'a str,
    pub(super) variant: Variant,
    pub(super) pair: u64,
    seed: u64,
    pub(super) names: [&'a str; 2],
    pub(super) outcome: Outcome,
    pub(super) tallies: [Tally; 2],
    start: &'a str,
    opening: &'a str,
    /// Left as bytes: most passes over a journal have no use for the bulk of it.
    attempts: &'a [u8],
    pub(super) annotations: Annotations,
}

impl<'a> Fields<'a> {
    pub(super) fn read(line: &'a [u8]) -> Option<Self> {
        let mut rest = trimmed(line).get(PREFIX..)?;
        let mut bytes = || {
            let (field, tail) = rest.split_at(memchr::memchr(b'\t', rest)?);
            rest = &tail[1..];
            Some(field)
        };
        let mut text = || str::from_utf8(bytes()?).ok();
        Some(Self {
            id: text()?,
            variant: Variant::named(text()?)?,
            pair: text()?.parse().ok()?,
            seed: text()?.parse().ok()?,
            names: [text()?, text()?],
            outcome: Outcome::from_words(text()?, text()?)?,
            tallies: [read_tally(text()?)?, read_tally(text()?)?],
            start: text()?,
            opening: text()?,
            attempts: bytes()?,
            annotations: Annotations::read(str::from_utf8(rest).ok()?)?,
        })
    }

    pub(super) fn to_game(&self) -> Game {
        let record = Record {
            variant: self.variant,
            seed: self.seed,
            start: (self.start != "-").then(|| self.start.to_owned()),
            opening: self.opening.to_owned(),
            attempts: String::from_utf8_lossy(self.attempts).into_owned(),
            outcome: self.outcome,
            tallies: self.tallies,
            annotations: self.annotations.clone(),
            fault: None,
        };
        Game { pair: self.pair, names: self.names.map(str::to_owned), record }
    }
}

fn read_tally(text: &str) -> Option<Tally> {
    let mut counts = text.split(',').map(|count| count.parse::<u32>().ok().map(u64::from));
    Some(Tally { attempts: counts.next()??, moves: counts.next()??, illegal: counts.next()?? })
}
