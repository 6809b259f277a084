//! The journal's short code for a Kriegspiel attempt and its answer, such as `e4d5xP+F`.
//!
//! `docs/reference/files.md` has the table of marks.

use kriegbench_board::{BitBoard, Ending, Move, Square};
use kriegbench_referee::{Announcement, Answer, Any, Attempt, Capture, CheckLine, Tries, Victim};

/// The letter of each of [`CheckLine::ALL`].
const CHECK_LETTERS: [u8; 5] = *b"FRLSN";

/// Collects the codes of one game, with spaces between them.
///
/// This is the game loop's hot path, so it appends ASCII bytes and avoids `fmt`.
pub(super) struct CodeWriter {
    bytes: Vec<u8>,
}

impl CodeWriter {
    /// A writer with room for most games of at most `max_plies`.
    pub(super) fn new(max_plies: u32) -> Self {
        const BYTES_PER_PLY: usize = 32;
        const MAX_RESERVED_PLIES: u32 = 256;
        Self {
            bytes: Vec::with_capacity(max_plies.min(MAX_RESERVED_PLIES) as usize * BYTES_PER_PLY),
        }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, attempt: Attempt, answer: &Answer) {
        self.push_attempt(attempt);
        match (attempt, answer) {
            (Attempt::Move(mv), Answer::Moved(announcement)) => {
                self.push_announcement(mv, announcement);
            }
            (_, Answer::Illegal) => self.bytes.push(b'?'),
            (_, Answer::Any(Any::Yes)) => self.bytes.push(b'+'),
            (_, Answer::Any(Any::No)) => self.bytes.push(b'-'),
            (_, Answer::Any(Any::NoPawns)) => self.bytes.push(b'0'),
            _ => self.bytes.push(b'!'),
        }
        self.bytes.push(b' ');
    }

    pub(super) fn finish(mut self) -> String {
        // The space after the last code.
        self.bytes.pop();
        self.into_string()
    }

    fn into_string(self) -> String {
        String::from_utf8(self.bytes).expect("codes are ASCII")
    }

    #[inline(always)]
    fn push_attempt(&mut self, attempt: Attempt) {
        match attempt {
            Attempt::Move(mv) => {
                let [from_file, from_rank] = square_name(mv.from);
                let [to_file, to_rank] = square_name(mv.to);
                self.bytes.extend_from_slice(&[from_file, from_rank, to_file, to_rank]);
                if let Some(piece) = mv.promotion {
                    self.bytes.push(char::from(piece) as u8);
                }
            }
            Attempt::Any => self.bytes.extend_from_slice(b"any"),
            Attempt::Unreadable => self.bytes.extend_from_slice(b"0000"),
        }
    }

    #[inline(always)]
    fn push_announcement(&mut self, mv: Move, announcement: &Announcement) {
        let bytes = &mut self.bytes;
        if let Some(capture) = announcement.capture {
            bytes.push(if capture.square == mv.to { b'x' } else { b'v' });
            match capture.victim {
                Some(Victim::Pawn) => bytes.push(b'P'),
                Some(Victim::Piece) => bytes.push(b'M'),
                None => {}
            }
            if capture.en_passant {
                bytes.push(b'E');
            }
        }
        if announcement.promotion {
            bytes.push(b'=');
        }
        if !announcement.checks.is_empty() {
            bytes.push(b'+');
            for line in announcement.checks.lines() {
                bytes.push(CHECK_LETTERS[line as usize]);
            }
        }
        if let Some(tries) = announcement.tries {
            bytes.push(b'/');
            match tries {
                Tries::Yes => {}
                Tries::Count(count) => bytes.extend_from_slice(count.to_string().as_bytes()),
                Tries::Pawns(pawns) => bytes.extend(pawns.iter().flat_map(square_name)),
            }
        }
        if announcement.ending.is_some() {
            bytes.push(b'#');
        }
    }
}

#[inline(always)]
fn square_name(square: Square) -> [u8; 2] {
    [b'a' + square as u8 % 8, b'1' + square as u8 / 8]
}

/// As `attempt.to_string()`, without the cost of `fmt`.
pub(super) fn attempt_text(attempt: Attempt) -> String {
    let mut writer = CodeWriter { bytes: Vec::new() };
    writer.push_attempt(attempt);
    writer.into_string()
}

/// Splits a code into the attempt's text and the answer's marks.
fn split(code: &str) -> Option<(&str, &str)> {
    let attempt_len = match code.as_bytes() {
        [b'a', b'n', b'y', ..] => "any".len(),
        [_, _, _, _, b'q' | b'r' | b'b' | b'n', ..] => "e7e8q".len(),
        _ => "e2e4".len(),
    };
    code.split_at_checked(attempt_len)
}

/// The move in UCI form, if the code is that of a legal move.
pub(crate) fn legal_move(code: &str) -> Option<&str> {
    match split(code)? {
        ("any", _) | (_, "?" | "!") => None,
        (text, _) => Some(text),
    }
}

/// Appends each [`legal_move`] of `codes`, with a space after it.
pub(crate) fn push_legal_moves(codes: &str, list: &mut String) {
    for code in codes.split_ascii_whitespace() {
        // Most codes are of no move, and these two tests tell so at once.
        if !matches!(code.as_bytes(), [_, b'n', ..] | [.., b'?' | b'!'])
            && let Some((text, _)) = split(code)
        {
            list.push_str(text);
            list.push(' ');
        }
    }
}

/// Reads a code from a game that had this `ending`.
pub(crate) fn read(code: &str, ending: Ending) -> Option<(Attempt, Answer)> {
    let (text, marks) = split(code)?;
    let attempt = Attempt::read(text);
    let answer = match (attempt, marks) {
        (_, "!") => Answer::Nonsense,
        (Attempt::Any, "+") => Answer::Any(Any::Yes),
        (Attempt::Any, "-") => Answer::Any(Any::No),
        (Attempt::Any, "0") => Answer::Any(Any::NoPawns),
        (Attempt::Move(_), "?") => Answer::Illegal,
        (Attempt::Move(mv), _) => Answer::Moved(read_announcement(mv, marks, ending)?),
        _ => return None,
    };
    Some((attempt, answer))
}

fn read_announcement(mv: Move, marks: &str, ending: Ending) -> Option<Announcement> {
    let (marks, tries) = match marks.split_once('/') {
        Some((marks, tries)) => (marks, Some(read_tries(tries)?)),
        None => (marks, None),
    };
    let mut announcement = Announcement { tries, ..Announcement::default() };
    let capture_on = |square| Some(Capture { square, victim: None, en_passant: false });
    for mark in marks.bytes() {
        match mark {
            b'x' => announcement.capture = capture_on(mv.to),
            b'v' => announcement.capture = capture_on(Square::new(mv.to.file(), mv.from.rank())),
            b'P' => announcement.capture.as_mut()?.victim = Some(Victim::Pawn),
            b'M' => announcement.capture.as_mut()?.victim = Some(Victim::Piece),
            b'E' => announcement.capture.as_mut()?.en_passant = true,
            b'=' => announcement.promotion = true,
            b'#' => announcement.ending = Some(ending),
            b'+' => {}
            _ => {
                let line = CHECK_LETTERS.iter().position(|&letter| letter == mark)?;
                announcement.checks = announcement.checks.with(CheckLine::ALL[line]);
            }
        }
    }
    Some(announcement)
}

fn read_tries(text: &str) -> Option<Tries> {
    if text.is_empty() {
        return Some(Tries::Yes);
    }
    if let Ok(count) = text.parse() {
        return Some(Tries::Count(count));
    }
    let mut pawns = BitBoard::EMPTY;
    for start in (0..text.len()).step_by(2) {
        let square: Square = text.get(start..start + 2)?.parse().ok()?;
        pawns |= square.bitboard();
    }
    Some(Tries::Pawns(pawns))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_are_written_as_they_were_read() {
        let codes = "e2e4 e2e4? e2e5! 0000! any+ any- any0 any! e4d5xP+F e5d6vPE e7d8qxM=+RN \
                     e7e8n? d2d4/ d2d4/12 d2d4+L/c5e5 h5f7x#";
        let mut writer = CodeWriter::new(1);
        for code in codes.split(' ') {
            let (attempt, answer) = read(code, Ending::Checkmate).expect(code);
            assert_eq!(attempt_text(attempt), attempt.to_string());
            writer.push(attempt, &answer);
        }
        assert_eq!(writer.finish(), codes);
        let mut list = String::new();
        push_legal_moves(codes, &mut list);
        assert_eq!(list, "e2e4 e4d5 e5d6 e7d8q d2d4 d2d4 d2d4 h5f7 ");
    }

    #[test]
    fn damaged_codes_are_refused() {
        for code in ["", "e2", "any", "any?", "0000", "e2e4P", "e2e4é", "e2é4", "e2e4/c", "e2e4/é"]
        {
            assert_eq!(read(code, Ending::Checkmate), None, "{code}");
        }
    }
}
