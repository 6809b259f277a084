//! The journal's short code for a Kriegspiel attempt and its answer, such as `e4d5xP+F`.
//!
//! `docs/runs.md` has the table of marks.

use kriegbench_board::{BitBoard, Ending, Move, Square};
use kriegbench_referee::{Announcement, Answer, Any, Attempt, Capture, CheckLine, Tries, Victim};

const CHECK_LETTERS: [char; 5] = ['F', 'R', 'L', 'S', 'N'];

/// Appends the code. This is the game loop's hot path, so it avoids `fmt`.
#[inline]
pub(crate) fn write(text: &mut String, attempt: Attempt, answer: &Answer) {
    match attempt {
        Attempt::Move(mv) => {
            write_square(text, mv.from);
            write_square(text, mv.to);
            text.extend(mv.promotion.map(char::from));
        }
        Attempt::Any => text.push_str("any"),
        Attempt::Unreadable => text.push_str("0000"),
    }
    match (answer, attempt) {
        (Answer::Moved(announcement), Attempt::Move(mv)) => {
            write_announcement(text, mv, announcement)
        }
        (Answer::Illegal, _) => text.push('?'),
        (Answer::Any(Any::Yes), _) => text.push('+'),
        (Answer::Any(Any::No), _) => text.push('-'),
        (Answer::Any(Any::NoPawns), _) => text.push('0'),
        _ => text.push('!'),
    }
}

#[inline]
fn write_square(text: &mut String, square: Square) {
    text.push(char::from(b'a' + square as u8 % 8));
    text.push(char::from(b'1' + square as u8 / 8 % 8));
}

#[inline]
fn write_announcement(text: &mut String, mv: Move, announcement: &Announcement) {
    if let Some(capture) = announcement.capture {
        text.push(if capture.square == mv.to { 'x' } else { 'v' });
        text.extend(capture.victim.map(|victim| if victim == Victim::Pawn { 'P' } else { 'M' }));
        text.extend(capture.en_passant.then_some('E'));
    }
    text.extend(announcement.promotion.then_some('='));
    if !announcement.checks.is_empty() {
        text.push('+');
        text.extend(announcement.checks.lines().map(|line| CHECK_LETTERS[line as usize]));
    }
    if let Some(tries) = announcement.tries {
        text.push('/');
        match tries {
            Tries::Yes => {}
            Tries::Count(count) => text.push_str(&count.to_string()),
            Tries::Pawns(pawns) => pawns.iter().for_each(|square| write_square(text, square)),
        }
    }
    text.extend(announcement.ending.map(|_| '#'));
}

/// Splits a code into the attempt's text and the answer's marks.
fn split(code: &str) -> Option<(&str, &str)> {
    let promotes = code.get(4..).is_some_and(|rest| rest.starts_with(['q', 'r', 'b', 'n']));
    code.split_at_checked(if code.starts_with("any") { 3 } else { 4 + usize::from(promotes) })
}

/// The move in UCI form, if the code is that of a legal move.
pub(crate) fn legal_move(code: &str) -> Option<&str> {
    split(code)
        .filter(|&(text, marks)| text != "any" && marks != "?" && marks != "!")
        .map(|split| split.0)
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
    let mut said = Announcement { tries, ..Announcement::default() };
    let capture_on = |square| Some(Capture { square, victim: None, en_passant: false });
    for mark in marks.chars() {
        match mark {
            'x' => said.capture = capture_on(mv.to),
            'v' => said.capture = capture_on(Square::new(mv.to.file(), mv.from.rank())),
            'P' => said.capture.as_mut()?.victim = Some(Victim::Pawn),
            'M' => said.capture.as_mut()?.victim = Some(Victim::Piece),
            'E' => said.capture.as_mut()?.en_passant = true,
            '=' => said.promotion = true,
            '#' => said.ending = Some(ending),
            '+' => {}
            _ => {
                let line = CHECK_LETTERS.iter().position(|&letter| letter == mark)?;
                said.checks = said.checks.with(CheckLine::ALL[line]);
            }
        }
    }
    Some(said)
}

fn read_tries(text: &str) -> Option<Tries> {
    if text.is_empty() {
        return Some(Tries::Yes);
    }
    text.parse().ok().map(Tries::Count).or_else(|| {
        let squares =
            (0..text.len()).step_by(2).map(|at| text.get(at..at + 2)?.parse::<Square>().ok());
        squares.collect::<Option<BitBoard>>().map(Tries::Pawns)
    })
}
